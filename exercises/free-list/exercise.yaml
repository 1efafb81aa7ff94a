title: Free a long list
kind: c
files: [list.c]
support: [list.h]
driver: driver.c
rules: {not_recursive: true}
tests:
  - name: a long list
    points: 0.5
    stdin: "60000\n"
    report: "freed 60000 of 60000 nodes\n"
    hint: Read a node's next before you free the node.
  - name: short lists
    points: 0.5
    stdin: "3\n0\n"
  - name: one node, and two
    hidden: true
    points: 3
    stdin: "1\n2\n0\n7\n"
  - name: the longest list
    hidden: true
    points: 4
    stdin: "200000\n"
  - name: linear time
    hidden: true
    points: 2
    growth: {stdin: ["{n}\n"], sizes: [100, 800], work: n, depth: 1}
