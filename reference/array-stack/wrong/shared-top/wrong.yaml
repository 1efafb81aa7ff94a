verdict: undefined-behaviour
fault: two stacks disturb each other
