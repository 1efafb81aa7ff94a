title: Sum of squares
kind: msp430
files: [sum.s]
call: squares
results: [R12]
preserve: [R4, R5, R6, R7, R8, R9, R10]
tests:
  - {name: zero, set: {R12: 0}}
  - {name: one, set: {R12: 1}}
  - {name: five, set: {R12: 5}}
  - {name: twenty, set: {R12: 20}}
  - {name: fifty, set: {R12: 50}}
