verdict: wrong-answer
fault: numbers over 9 are printed as one character
