verdict: wrong-answer
fault: the walk ends as soon as the stack is empty
