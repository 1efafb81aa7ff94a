verdict: wrong-answer
fault: a node is visited before its left subtree
