verdict: wrong-answer
fault: the number is lowered before it is printed
