verdict: wrong-answer
fault: peeking gives the oldest item
