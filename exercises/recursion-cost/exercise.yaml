title: The cost of a recursion
kind: quiz
vary:
  n: 4..12
  r: 2..5
  c: [12, 16, 24, 32]
questions:
  - name: time
    text: Solve the recurrence for T(n).
    ask: formula
    variables: [n, r]
    answer: n + (n+1)r
    points: 2
    why: Calls n to 1 cost 1 + r each, and the call for 0 costs r.
    mistakes:
      n + n*r: That leaves out the base case, whose call costs r too.
      (n+1)(1+r): That has the base case multiply, but it only returns.
      (n+1)r: That counts the calls, but not the multiplications.
  - name: space
    text: Solve the recurrence for S(n).
    ask: formula
    variables: [n, c]
    answer: (n+1)c
    points: 2
    why: The frames for n, n-1, ..., 0 are all on the stack when the base case runs.
    mistakes:
      n*c: That leaves out the frame of the base case.
      c: That has one frame shared by all calls. Each call has a frame of its own.
  - name: steps
    text: What is T({{n}}) when r = {{r}}?
    ask: number
    answer: "{{n}} + ({{n}} + 1) * {{r}}"
    mistakes:
      "{{n}} + {{n}} * {{r}}": That leaves out the base case, whose call costs r too.
  - name: bytes
    text: A frame takes {{c}} bytes. How many bytes do the frames of `silnia({{n}})` take at most?
    ask: number
    answer: "({{n}} + 1) * {{c}}"
    mistakes:
      "{{n}} * {{c}}": That leaves out the frame of the base case.
  - name: loop
    text: A loop computes the same product with no recursion. How does its stack space grow with n?
    ask: choice
    options: [not at all, as log n does, as n does, as n! does]
    answer: not at all
    mistakes:
      as n does: That is how its time grows. A loop makes no calls, so it adds no frames.
