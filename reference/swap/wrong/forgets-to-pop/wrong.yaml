verdict: stack-imbalance
fault: leaves a word on the stack
