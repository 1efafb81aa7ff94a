verdict: wrong-answer
fault: a second space in a row is taken for an operator
