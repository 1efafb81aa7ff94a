title: Trace a tree recursion
kind: trace
program: fib.c
function: fib
frame: [n, left, return]
vary:
  n: 4..5
  first: 0..4
  second: 1..5
questions:
  - {name: calls, ask: calls}
  - {name: depth, ask: depth}
  - {name: result, ask: result}
  - {name: third-leaf, ask: stack, at: a1, visit: 3, points: 2}
  - {name: fourth-leaf, ask: stack, at: a1, visit: 4, points: 2}
