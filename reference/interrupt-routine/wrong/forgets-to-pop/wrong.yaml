verdict: stack-imbalance
fault: leaves the saved register on the stack
