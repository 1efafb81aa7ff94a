verdict: stack-imbalance
fault: removes the arguments, which is the caller's job
