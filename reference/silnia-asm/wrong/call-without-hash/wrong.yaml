verdict: crash
fault: calls through the routine's first word
