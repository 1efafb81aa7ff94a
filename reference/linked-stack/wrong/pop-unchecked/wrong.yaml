verdict: memory-error
fault: popping an empty stack is not refused
