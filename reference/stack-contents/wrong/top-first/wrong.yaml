verdict: wrong-answer
fault: the items are printed top first
