verdict: wrong-answer
fault: a second call starts from the result of the first
