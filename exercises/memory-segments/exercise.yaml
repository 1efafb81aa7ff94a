title: Where does it live?
kind: quiz
vary:
  size: [1, 2, 4, 8]
  frame: [32, 64, 128, 256]
questions:
  - name: limit
    text: Which segment holds `limit`?
    ask: choice
    options: &segments [code, data, bss, heap, stack]
    answer: data
    mistakes:
      bss: The bss segment is for variables that start at zero, and this one does not.
  - name: counts
    text: Which segment holds `counts`?
    ask: choice
    options: *segments
    answer: bss
    mistakes:
      data: The data segment is for variables whose first values are stored in the program's file.
  - name: calls
    text: Which segment holds `calls`?
    ask: choice
    options: *segments
    answer: bss
    mistakes:
      stack: A static local keeps its value between calls, so no frame can hold it.
  - name: pointer
    text: Which segment holds the variable `cells` itself?
    ask: choice
    options: *segments
    answer: stack
    mistakes:
      heap: That is where it points. The pointer itself is a local variable.
  - name: block
    text: Which segment holds `cells[0]`?
    ask: choice
    options: *segments
    answer: heap
  - name: instructions
    text: Which segment holds the instructions of `work`?
    ask: choice
    options: *segments
    answer: code
  - name: overflow
    text: Which of these overflow a stack of {{size}} MiB, when compiled without optimisation?
    ask: choices
    points: 2
    options:
      - "`int stack[100000000];` as a local variable"
      - "`int stack[100000000];` as a global variable"
      - "`void boo(void) { boo(); }`"
      - "`for (;;) { int x = 0; }`"
      - "`malloc(100000000)`"
    answer: [a, c]
    why: Only a frame, or the number of frames, takes stack space; a loop uses one frame again.
  - name: frames
    text: How many frames of {{frame}} bytes fit in a stack of {{size}} MiB?
    ask: number
    answer: "{{size}} * 1024 * 1024 / {{frame}}"
    mistakes:
      "{{size}} * 1000000 / {{frame}}": A MiB is 1024 times 1024 bytes, not a million.
