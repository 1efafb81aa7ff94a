verdict: wrong-answer
fault: operators that bind equally go from right to left
