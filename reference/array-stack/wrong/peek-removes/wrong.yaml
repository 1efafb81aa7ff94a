verdict: wrong-answer
fault: peeking takes the item off
