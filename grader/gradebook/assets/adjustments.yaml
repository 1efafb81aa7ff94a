# Extensions, excusals and overrides. This file is the TAs' own: stackgrade only reads it.
# Each entry names a student or a team, an assignment or an exercise, who decided and why.
# To start one, take the # off an example.

extensions:
#  - {student: ana, assignment: week-1, until: 2027-03-16 23:59, by: YOUR NAME, why: "ill"}

excusals:
#  - {student: ana, exercise: licz, by: YOUR NAME, why: "joined the course late"}

overrides:
#  - {student: ana, exercise: licz, score: 4, by: YOUR NAME, why: "the test was unfair"}
