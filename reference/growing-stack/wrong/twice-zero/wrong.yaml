verdict: memory-error
fault: an empty stack never gets any room
