verdict: wrong-answer
fault: the functions are called, but no result is looked at
at_most: 0
