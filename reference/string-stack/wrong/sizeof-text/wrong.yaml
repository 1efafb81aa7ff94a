verdict: memory-error
fault: a copy is only as large as a pointer
