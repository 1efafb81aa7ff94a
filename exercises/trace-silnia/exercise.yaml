title: "Trace silnia: results on the way back"
kind: trace
program: silnia.c
function: silnia
frame: [n, return, result]
vary:
  n: 2..6
questions:
  - {name: deepest, ask: stack, at: deepest, points: 2}
  - {name: depth, ask: depth}
  - {name: second-return, ask: stack, at: return, visit: 2, points: 2}
  - {name: results, ask: results}
  - {name: result, ask: result}
