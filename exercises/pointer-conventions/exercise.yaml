title: Four ways to move a stack pointer
kind: quiz
vary:
  start: {range: 100..900, step: 10}
  a: 1..99
  b: 1..99
  c: 1..99
  d: 1..99
operations: push {{a}}, push {{b}}, push {{c}}, pop, pop, push {{d}}
start: "{{start}}"
step: 2
questions:
  - {name: pre-decrement-pointer, ask: pointer, convention: pre-decrement}
  - {name: pre-decrement-top, ask: top-address, convention: pre-decrement}
  - {name: post-decrement-top, ask: top-address, convention: post-decrement}
  - {name: pre-increment-top, ask: top-address, convention: pre-increment}
  - {name: post-increment-top, ask: top-address, convention: post-increment}
  - {name: left-behind, ask: cell, convention: post-increment, start: 0, step: 1, address: 2}
