verdict: wrong-answer
fault: a tree taller than a thousand is refused
