verdict: memory-leak
fault: the old array is not freed after the move
