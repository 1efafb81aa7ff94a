verdict: crash
fault: a stack with -1 on top is taken for empty
