verdict: infinite-recursion
fault: each call passes on the same number
