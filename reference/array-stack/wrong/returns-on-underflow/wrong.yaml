verdict: wrong-answer
fault: popping an empty stack is reported, but the program goes on
