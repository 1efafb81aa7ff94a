verdict: wrong-answer
fault: the program prints a prompt
at_most: 0
