verdict: wrong-answer
fault: a refused push still moves the pointer
