title: "Trace licz1: call, then print"
kind: trace
program: licz1.c
function: licz1
frame: [n, return]
reveal: verdict
vary:
  n: 3..7
questions:
  - {name: output, ask: output}
  - {name: calls, ask: calls}
  - {name: deepest, ask: stack, at: deepest, points: 2}
  - {name: second-print, ask: stack, at: a3, visit: 2, points: 2}
