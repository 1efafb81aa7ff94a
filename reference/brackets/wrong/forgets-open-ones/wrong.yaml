verdict: wrong-answer
fault: brackets left open at the end are not noticed
