verdict: undefined-behaviour
fault: only a push of a number checks for room
