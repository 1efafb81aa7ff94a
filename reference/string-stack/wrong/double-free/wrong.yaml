verdict: memory-error
fault: the strings still on the stack are freed twice
