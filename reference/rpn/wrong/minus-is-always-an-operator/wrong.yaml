verdict: wrong-answer
fault: the sign of a negative number is taken for a subtraction
