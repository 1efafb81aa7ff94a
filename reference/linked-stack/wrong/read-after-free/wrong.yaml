verdict: memory-error
fault: popping reads the node after freeing it
