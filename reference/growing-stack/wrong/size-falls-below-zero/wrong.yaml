verdict: memory-error
fault: a refused pop still lowers the size
