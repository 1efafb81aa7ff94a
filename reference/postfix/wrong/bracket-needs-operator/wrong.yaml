verdict: wrong-answer
fault: brackets with no operator inside are not expected
