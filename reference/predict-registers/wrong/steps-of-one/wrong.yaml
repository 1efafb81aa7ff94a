verdict: wrong-answer
fault: moves SP by one for each word
