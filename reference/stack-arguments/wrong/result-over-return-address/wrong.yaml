verdict: memory-error
fault: stores the result over the return address
