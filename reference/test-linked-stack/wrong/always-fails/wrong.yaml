verdict: wrong-answer
fault: the suite fails on every stack, even a correct one
at_most: 0
