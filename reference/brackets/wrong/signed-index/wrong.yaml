verdict: undefined-behaviour
fault: bytes over 127 are looked up outside a table
