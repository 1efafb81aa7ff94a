verdict: wrong-answer
fault: a reset erases the cells
