verdict: wrong-answer
fault: moves only the low bytes
