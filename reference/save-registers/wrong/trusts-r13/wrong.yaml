verdict: wrong-answer
fault: expects the second word to survive the first call
