verdict: wrong-answer
fault: values over 127 come back changed
