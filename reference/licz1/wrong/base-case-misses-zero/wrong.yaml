verdict: infinite-recursion
fault: the recursion stops only at exactly 1
