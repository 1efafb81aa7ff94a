verdict: wrong-answer
fault: a pop erases the cell
