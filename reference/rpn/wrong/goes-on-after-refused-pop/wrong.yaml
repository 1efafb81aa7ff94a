verdict: wrong-answer
fault: a missing operand counts as 0
