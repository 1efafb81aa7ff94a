title: SP, and what POP leaves behind
kind: predict
program: program.s43
vary:
  sp: {range: 0x0400..0x09F0, step: 2}
  a: 0x1000..0xFFFF
  b: 0x1000..0xFFFF
  c: 0x1000..0xFFFF
  d: 0x1000..0xFFFF
questions:
  - {name: deepest-sp, ask: SP, after: 4}
  - {name: last-sp, ask: SP}
  - {name: R5, ask: R5}
  - {name: R6, ask: R6}
  - {name: R7, ask: R7}
  - {name: top, ask: 0(SP)}
  - {name: below-top, ask: -2(SP)}
