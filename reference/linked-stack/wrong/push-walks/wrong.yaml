verdict: rule-broken
fault: a push takes longer the more nodes there are
