verdict: memory-error
fault: a node is read after it has been freed
