verdict: wrong-answer
fault: the numbers are printed before the deeper call
