verdict: undefined-behaviour
fault: a push on a full stack is reported, then carried out
