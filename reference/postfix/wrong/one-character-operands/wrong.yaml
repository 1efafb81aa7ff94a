verdict: wrong-answer
fault: each character of an operand becomes a token of its own
