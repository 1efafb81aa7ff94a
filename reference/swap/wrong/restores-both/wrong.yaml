verdict: wrong-answer
fault: pops in the reverse order, which puts both words back
