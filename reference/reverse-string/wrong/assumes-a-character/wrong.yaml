verdict: wrong-answer
fault: takes a first character even from an empty string
