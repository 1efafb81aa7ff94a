verdict: wrong-answer
fault: the word is printed once too often
