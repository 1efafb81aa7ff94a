verdict: wrong-answer
fault: a nested call overwrites the return address of the outer one
