verdict: memory-error
fault: the array is measured in bytes instead of items
