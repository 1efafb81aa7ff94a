title: What is left on the stack?
kind: c
files: [contents.c]
limits: {cpu: 300ms, output: 64KiB}
part_credit: {memory-leak: 0.5}
tests:
  - name: push four, pop three
    points: 0.25
    stdin: "push 1\npush 2\npush 3\npush 4\npop\npop\npop\n"
    stdout: "1\n"
    hint: scanf returns how many values it read, or EOF at the end of the input.
  - name: underflow
    points: 0.25
    stdin: "push 5\npop\npop\npush 6\npush 7\n"
    stdout: "underflow\n6 7\n"
  - name: no input
    points: 0.25
    stdin: ""
    stdout: "empty\n"
  - name: any int
    hidden: true
    points: 2.25
    stdin: "push -1\npush 0\npush 200\npush -2147483648\npush 2147483647\npush 3\npop\n"
  - name: no newline at the end
    hidden: true
    points: 2
    stdin: "pop\npush 12\npush 13\npush 14\npop"
  - name: a thousand items
    hidden: true
    points: 2
    stdin: {file: full.txt}
  - name: random operations
    hidden: true
    points: 3
    generate:
      runs: 20
      length: 1..40
      lines: ["push {-2..300}", "push {-1..1}", "pop", "pop"]
