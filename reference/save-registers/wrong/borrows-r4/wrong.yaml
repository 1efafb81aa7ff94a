verdict: rule-broken
fault: uses a register of its own without saving it
