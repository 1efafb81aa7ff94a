title: What a frame holds
kind: quiz
vary:
  locals: 3..7
questions:
  - name: contents
    text: Which of these are in a frame of `outer`?
    ask: choices
    points: 2
    options:
      - the return address into main
      - the variable a
      - the variable b
      - the variable c
      - the instructions of outer
    answer: [the return address into main, the variable b]
  - name: items
    text: How many items does the frame of a function with {{locals}} local variables hold?
    ask: number
    answer: "{{locals}} + 1"
    mistakes:
      "{{locals}}": That counts the locals but not the return address.
  - name: during
    text: How many frames are on the stack while `inner` runs?
    ask: number
    answer: 3
    mistakes:
      1: A caller's frame stays on the stack until the caller itself returns.
      2: Count the frame of main too.
  - name: order
    text: In which order are the three functions' frames removed? Name the functions.
    ask: sequence
    answer: inner, outer, main
    mistakes:
      main, outer, inner: That is first in, first out. The frame pushed last is removed first.
  - name: resume
    text: Where does the program go on when `inner` returns?
    ask: choice
    options:
      - at the start of outer
      - at the call of inner
      - just after the call of inner
      - just after the call of outer
    answer: just after the call of inner
    mistakes:
      at the call of inner: With the call's own place as its return address, it would be made again.
      just after the call of outer: One return removes one frame, not all of them.
