verdict: infinite-recursion
fault: never stops calling itself
