verdict: wrong-answer
fault: the numbers are printed without the stack
at_most: 0
