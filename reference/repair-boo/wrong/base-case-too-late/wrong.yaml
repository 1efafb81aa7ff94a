verdict: infinite-recursion
fault: the base case is checked only after the call
at_most: 0
