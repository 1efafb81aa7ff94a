verdict: memory-error
fault: the machine runs on past the last instruction
