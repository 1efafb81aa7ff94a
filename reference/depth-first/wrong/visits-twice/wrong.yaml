verdict: wrong-answer
fault: a vertex that was pushed twice is visited twice
