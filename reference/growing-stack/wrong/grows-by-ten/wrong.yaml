verdict: wrong-answer
fault: the capacity grows by a fixed amount
