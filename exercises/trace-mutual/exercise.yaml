title: Trace a mutual recursion over a string
kind: trace
program: zigzag.c
function: [early, late]
frame: [function, s, return]
vary:
  word: [stack, frame, depth, trace, words, local, point, float, short, while, union, const]
questions:
  - {name: output, ask: output}
  - {name: calls, ask: calls}
  - {name: first-late-print, ask: stack, at: b2, points: 2}
