verdict: undefined-behaviour
fault: a closing bracket pops even when nothing is open
