verdict: wrong-answer
fault: the last node is not freed
