verdict: wrong-answer
fault: a stack with 0 on top is taken for empty
