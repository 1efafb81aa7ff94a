verdict: rule-broken
fault: does not save a register that only the helper changes
