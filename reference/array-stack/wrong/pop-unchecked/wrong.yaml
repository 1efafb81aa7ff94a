verdict: undefined-behaviour
fault: popping an empty stack is not refused
