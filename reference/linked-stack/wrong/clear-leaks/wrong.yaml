verdict: memory-leak
fault: clearing frees only the top node
