verdict: wrong-answer
fault: a jump that is not taken leaves its value on the stack
