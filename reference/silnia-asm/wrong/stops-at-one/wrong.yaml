verdict: infinite-recursion
fault: has no case for zero
