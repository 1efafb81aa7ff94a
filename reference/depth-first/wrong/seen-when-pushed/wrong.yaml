verdict: wrong-answer
fault: a vertex counts as seen as soon as it is pushed
