title: Trace main, outer and inner
kind: trace
program: nested.c
frame: [function, return, a, b, c]
vary:
  a: 1..9
  b: 1..9
  c: 1..9
questions:
  - {name: depth, ask: depth}
  - {name: in-inner, ask: stack, at: p1, points: 2}
  - {name: after-inner, ask: stack, at: p3, points: 2}
  - {name: output, ask: output}
