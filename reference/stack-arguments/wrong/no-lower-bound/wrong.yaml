verdict: wrong-answer
fault: never raises a value to the lower bound
