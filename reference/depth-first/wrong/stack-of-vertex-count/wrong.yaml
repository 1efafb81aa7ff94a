verdict: memory-error
fault: the stack has room for each vertex only once
