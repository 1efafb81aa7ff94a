verdict: wrong-answer
fault: counts offsets as if no return address lay on top
