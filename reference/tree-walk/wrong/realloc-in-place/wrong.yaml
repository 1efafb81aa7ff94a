verdict: memory-leak
fault: the stack is lost when there is no memory for a larger one
