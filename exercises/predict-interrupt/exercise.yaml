title: An interrupt's frame
kind: predict
program: program.s43
vary:
  start: {range: 0x2000..0xF000, step: 0x100}
  sp: {range: 0x0400..0x0A00, step: 2}
  a: 0x1000..0xFFFE
  flag: [SETC, SETZ, SETN]
interrupts:
  - {after: 4, vector: PORT1_VECTOR}
questions:
  - {name: sp-inside, ask: SP, after: 5}
  - {name: R5, ask: R5}
  - {name: R6, ask: R6}
  - {name: R7, ask: R7}
  - {name: R8, ask: R8}
  - {name: last-sp, ask: SP}
