verdict: memory-leak
fault: the stack is not freed when a wrong bracket is found
