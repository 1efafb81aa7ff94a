verdict: undefined-behaviour
fault: a full stack accepts one more item
