verdict: memory-error
fault: a copy has no room for the end of the string
