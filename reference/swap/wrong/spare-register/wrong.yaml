verdict: rule-broken
fault: keeps a value in R6
