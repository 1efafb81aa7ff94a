verdict: memory-leak
fault: the stack is never freed
