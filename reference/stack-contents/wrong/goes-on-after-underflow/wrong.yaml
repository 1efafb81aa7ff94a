verdict: undefined-behaviour
fault: a refused pop still lowers the size
