verdict: stack-imbalance
fault: leaves n on the stack
