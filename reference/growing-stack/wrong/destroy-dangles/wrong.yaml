verdict: memory-error
fault: a destroyed stack still points at its freed array
