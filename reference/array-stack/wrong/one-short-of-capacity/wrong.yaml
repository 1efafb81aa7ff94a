verdict: wrong-answer
fault: the last free place is never used
