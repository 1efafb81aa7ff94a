verdict: memory-error
fault: the result has no end mark
