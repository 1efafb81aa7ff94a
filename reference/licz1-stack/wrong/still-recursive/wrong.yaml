verdict: rule-broken
fault: the function still calls itself
at_most: 0
