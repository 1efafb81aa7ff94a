verdict: memory-error
fault: the caller's text is kept instead of a copy
