verdict: wrong-answer
fault: one huge array is allocated instead of a growing one
at_most: 0
