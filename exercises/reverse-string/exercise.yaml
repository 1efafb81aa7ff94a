title: Reverse a string on the stack
kind: msp430
files: [reverse.asm]
call: reverse
preserve: [R4, R5, R6, R7, R8, R9, R10]
limits: {steps: 10000, stack: 256}
tests:
  - name: stack
    set: {R12: 0x0200, "&0x0200": {text: stack}}
    results: ["&0x0200:6 bytes"]
    limits: {least_stack: 7}
  - name: empty
    set: {R12: 0x0201, "&0x0200": {bytes: [60, 0, 62, 0]}}
    results: ["&0x0200:4 bytes"]
    hidden: true
  - name: odd-address
    set: {R12: 0x0221, "&0x0220": {bytes: [60, 108, 105, 102, 111, 0, 62, 0]}}
    results: ["&0x0220:8 bytes"]
    hidden: true
  - name: sentence
    set: {R12: 0x0240, "&0x0240": {text: "The last word pushed is the first word popped."}}
    results: ["&0x0240:47 bytes"]
    limits: {least_stack: 48}
    hidden: true
    points: 2
