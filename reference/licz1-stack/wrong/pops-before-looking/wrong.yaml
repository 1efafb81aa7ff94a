verdict: wrong-answer
fault: a frame is popped even when none was pushed
