verdict: memory-leak
fault: freeing the stack leaves its strings
