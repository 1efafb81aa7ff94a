verdict: undefined-behaviour
fault: peeking at an empty stack is not refused
