verdict: stack-overflow
fault: a smaller local array still does not fit on the stack
at_most: 0
