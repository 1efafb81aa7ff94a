verdict: memory-error
fault: running out of memory is not noticed
