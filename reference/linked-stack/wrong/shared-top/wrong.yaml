verdict: memory-error
fault: two stacks disturb each other
