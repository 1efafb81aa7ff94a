verdict: stack-imbalance
fault: reads the top of the stack and never pops it
