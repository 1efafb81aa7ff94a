verdict: wrong-answer
fault: drops the carry into the high word
