verdict: memory-error
fault: the result is a local array, gone when the function returns
