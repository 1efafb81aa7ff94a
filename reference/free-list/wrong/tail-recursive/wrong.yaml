verdict: stack-overflow
fault: the function still takes a frame for each node
at_most: 0
