verdict: memory-error
fault: a new stack is not made empty
