verdict: rule-broken
fault: uses R4 without saving it
