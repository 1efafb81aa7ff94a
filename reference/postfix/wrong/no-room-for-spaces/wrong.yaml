verdict: memory-error
fault: the result has no room for its spaces
