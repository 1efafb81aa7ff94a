verdict: stack-overflow
fault: each number waits in a frame of its own, and a million frames do not fit
