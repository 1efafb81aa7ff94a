verdict: wrong-answer
fault: a full or empty stack is never pushed too far
at_most: 6
