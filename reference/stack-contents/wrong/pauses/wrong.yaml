verdict: forbidden
fault: the program starts another program to wait for a key
