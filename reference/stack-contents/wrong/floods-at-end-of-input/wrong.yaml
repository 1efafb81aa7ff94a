verdict: output-limit
fault: the end of the input is not noticed, and the last pop repeats
