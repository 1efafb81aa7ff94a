verdict: rule-broken
fault: only the examples are answered
at_most: 0
