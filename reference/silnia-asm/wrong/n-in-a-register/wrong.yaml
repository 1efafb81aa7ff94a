verdict: wrong-answer
fault: keeps n in a register that the inner call overwrites
