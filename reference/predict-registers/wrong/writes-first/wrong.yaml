verdict: wrong-answer
fault: writes the word before lowering SP
