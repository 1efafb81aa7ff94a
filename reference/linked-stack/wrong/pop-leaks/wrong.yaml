verdict: memory-leak
fault: a popped node is never freed
