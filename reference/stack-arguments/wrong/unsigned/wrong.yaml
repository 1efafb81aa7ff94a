verdict: wrong-answer
fault: compares without regard to sign
