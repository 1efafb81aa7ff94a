verdict: wrong-answer
fault: only ordinary use is tested
at_most: 3
