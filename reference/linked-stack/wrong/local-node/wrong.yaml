verdict: memory-error
fault: the stack keeps the address of a local variable
