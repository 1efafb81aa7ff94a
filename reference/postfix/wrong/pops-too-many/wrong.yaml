verdict: wrong-answer
fault: once one operator is popped, looser ones are popped with it
