verdict: undefined-behaviour
fault: a division by 0 is carried out
