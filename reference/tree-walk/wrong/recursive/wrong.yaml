verdict: rule-broken
fault: the function calls itself
at_most: 0
