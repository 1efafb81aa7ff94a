verdict: infinite-recursion
fault: there is a base case, but no call comes nearer to it
