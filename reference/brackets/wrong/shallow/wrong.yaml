verdict: undefined-behaviour
fault: there is room for only a hundred open brackets
