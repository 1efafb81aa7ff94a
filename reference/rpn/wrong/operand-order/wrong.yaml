verdict: wrong-answer
fault: the two operands change places
