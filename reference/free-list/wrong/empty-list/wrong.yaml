verdict: memory-error
fault: an empty list is not expected
