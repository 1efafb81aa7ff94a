verdict: memory-leak
fault: popping hands out a second copy and loses the first
