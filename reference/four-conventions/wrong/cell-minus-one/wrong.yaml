verdict: undefined-behaviour
fault: a stack that grows down is never found full
