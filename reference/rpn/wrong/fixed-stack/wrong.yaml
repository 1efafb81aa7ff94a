verdict: memory-error
fault: there is room for only 256 values
