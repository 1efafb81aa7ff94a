verdict: memory-error
fault: a cleared stack still points at its freed nodes
