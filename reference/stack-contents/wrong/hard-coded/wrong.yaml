verdict: wrong-answer
fault: only the examples are answered
at_most: 1
