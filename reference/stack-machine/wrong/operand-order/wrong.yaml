verdict: wrong-answer
fault: a subtraction takes its operands the wrong way round
