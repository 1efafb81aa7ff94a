title: Factorial
kind: c
files: [silnia.c]
support: [silnia.h]
driver: driver.c
rules: {recursive: [silnia]}
tests:
  - name: five
    points: 0.5
    stdin: "5\n"
    report: "silnia(5) = 120\n"
  - name: down to zero
    points: 0.5
    stdin: "4\n2\n1\n0\n"
    report: "silnia(4) = 24\nsilnia(2) = 2\nsilnia(1) = 1\nsilnia(0) = 1\n"
    hint: The base case must cover 0.
  - name: up to twelve
    hidden: true
    points: 3
    stdin: "3\n6\n7\n8\n9\n10\n11\n12\n"
  - name: too large for an int
    hidden: true
    points: 3
    stdin: "13\n14\n15\n16\n17\n18\n19\n20\n"
  - name: called again
    hidden: true
    points: 3
    stdin: "9\n0\n9\n1\n6\n"
