verdict: wrong-answer
fault: the factorial of 0 comes out as 0
