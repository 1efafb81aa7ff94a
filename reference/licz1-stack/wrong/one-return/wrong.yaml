verdict: wrong-answer
fault: one return ends all the calls
