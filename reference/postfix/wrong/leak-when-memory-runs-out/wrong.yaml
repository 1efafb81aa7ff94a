verdict: memory-leak
fault: one block is lost when there is no memory for the other
