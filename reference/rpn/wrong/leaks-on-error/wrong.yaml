verdict: memory-leak
fault: the stack is not freed after an error
