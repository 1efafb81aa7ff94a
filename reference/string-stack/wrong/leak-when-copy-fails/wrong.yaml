verdict: memory-leak
fault: the node is lost when there is no memory for the copy
