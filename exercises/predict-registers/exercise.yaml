title: Three pushes, three pops
kind: predict
program: program.s43
set: {SP: 0x0A00}
reveal: solution
questions:
  - {name: R8, ask: R8}
  - {name: R9, ask: R9}
  - {name: R10, ask: R10}
  - {name: first-sp, ask: SP, after: 1}
  - {name: R5, ask: R5}
  - {name: R6, ask: R6}
