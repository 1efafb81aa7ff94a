verdict: wrong-answer
fault: the overflow message goes to standard output
