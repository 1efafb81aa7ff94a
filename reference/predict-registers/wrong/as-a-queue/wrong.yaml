verdict: wrong-answer
fault: pops the oldest word first
