verdict: undefined-behaviour
fault: an instruction takes values that are not there
