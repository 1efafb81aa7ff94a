verdict: wrong-answer
fault: returns zero from the base case
