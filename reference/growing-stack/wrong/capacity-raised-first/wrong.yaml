verdict: memory-error
fault: the capacity is raised even when there is no memory for it
