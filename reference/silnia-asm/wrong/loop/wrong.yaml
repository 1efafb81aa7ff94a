verdict: rule-broken
fault: uses a loop and no recursion
