verdict: wrong-answer
fault: reads the neighbouring port register along with the input
