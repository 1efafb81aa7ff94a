verdict: wrong-answer
fault: the count goes on to 0
