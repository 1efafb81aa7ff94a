verdict: wrong-answer
fault: an operator pops at most one other
