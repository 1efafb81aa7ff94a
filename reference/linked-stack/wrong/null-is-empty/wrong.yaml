verdict: wrong-answer
fault: a stack with NULL on top is taken for empty
