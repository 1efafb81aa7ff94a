verdict: undefined-behaviour
fault: a return with no call is not refused
