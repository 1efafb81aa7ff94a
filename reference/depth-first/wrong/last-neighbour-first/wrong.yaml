verdict: wrong-answer
fault: the neighbours are searched last first
