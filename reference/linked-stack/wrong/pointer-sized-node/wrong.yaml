verdict: memory-error
fault: too little memory is allocated for a node
