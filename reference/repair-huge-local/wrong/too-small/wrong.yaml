verdict: undefined-behaviour
fault: the array now fits on the stack, but the numbers do not fit in it
