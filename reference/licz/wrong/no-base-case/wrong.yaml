verdict: infinite-recursion
fault: nothing stops the recursion
