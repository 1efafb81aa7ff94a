verdict: memory-leak
fault: the array is never freed
