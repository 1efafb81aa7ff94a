verdict: wrong-answer
fault: reverses the final zero along with the text
