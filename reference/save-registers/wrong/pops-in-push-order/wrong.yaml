verdict: rule-broken
fault: restores two registers into each other
