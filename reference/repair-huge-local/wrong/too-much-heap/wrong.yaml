verdict: memory-limit
fault: the whole 400 MB moves to the heap and is written to
