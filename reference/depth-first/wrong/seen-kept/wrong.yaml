verdict: wrong-answer
fault: a second search skips what the first one saw
