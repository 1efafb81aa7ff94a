verdict: wrong-answer
fault: with a post convention, a pop reads before it moves the pointer
