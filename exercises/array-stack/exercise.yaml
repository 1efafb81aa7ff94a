title: A stack in an array
kind: c
files: [stack.c]
support: [stack.h, ../shared/driver.h]
driver: driver.c
tests:
  - name: push four, pop three
    points: 0.5
    stdin: "push 1\npush 2\npush 3\npush 4\npop\npop\npop\npeek\n"
    report: "[1]\n[1 2]\n[1 2 3]\n[1 2 3 4]\n4 [1 2 3]\n3 [1 2]\n2 [1]\n1 [1]\n"
  - name: overflow
    points: 0.25
    stdin: "push 1\npush 2\npush 3\npush 4\npush 5\npush 6\npush 7\npush 8\npush 9\n"
    stderr: {contains: stack overflow, ignore_case: true}
    signal: SIGABRT
    hint: The eighth item fits and the ninth does not. Check before you write.
  - name: underflow
    points: 0.25
    stdin: "push 1\npop\npop\n"
    stderr: {contains: stack underflow, ignore_case: true}
    signal: SIGABRT
  - name: peek at an empty stack
    hidden: true
    points: 1.5
    stdin: "push 41\npeek\npop\npeek\n"
    stderr: {contains: stack underflow, ignore_case: true}
    signal: SIGABRT
  - name: overflow after pops
    hidden: true
    points: 1.5
    stdin: "push 9\npush 8\npop\npush 7\npush 6\npush 5\npush 4\npush 3\npush 2\npush 1\npop\npush 0\npush 11\n"
    stderr: {contains: stack overflow, ignore_case: true}
    signal: SIGABRT
  - name: any int
    hidden: true
    points: 2
    stdin: "push -1\npush 0\npush 200\npush 2147483647\npush -2147483648\npop\npop\npop\npeek\npop\npeek\npop\n"
  - name: two stacks
    hidden: true
    points: 2
    stdin: "push 5\npush 6\nswitch\npush 7\nswitch\npop\ninitialize\npush 8\nswitch\npop\nswitch\npop\n"
  - name: random steps
    hidden: true
    points: 2
    generate:
      runs: 25
      length: 4..30
      lines: ["push {-2..300}", "push {-2..2}", "push {-70000..70000}", "{pop|pop|peek}", "{pop|switch}"]
