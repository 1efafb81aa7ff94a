verdict: rule-broken
fault: swaps without the stack
