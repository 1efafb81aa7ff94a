verdict: infinite-recursion
fault: two functions call each other without end for a negative number
