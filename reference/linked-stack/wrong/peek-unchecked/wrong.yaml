verdict: memory-error
fault: peeking at an empty stack is not refused
