verdict: wrong-answer
fault: long texts are cut short
