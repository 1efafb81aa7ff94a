verdict: rule-broken
fault: a loop does the work instead of recursion
at_most: 0
