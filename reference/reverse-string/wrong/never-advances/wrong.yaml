verdict: stack-overflow
fault: pushes the first character for ever
