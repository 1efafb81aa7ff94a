verdict: time-limit
fault: without any input the program waits for ever
