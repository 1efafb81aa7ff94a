verdict: rule-broken
fault: the count is kept in a static variable instead of the frames
at_most: 0
