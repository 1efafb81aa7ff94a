/* A small course for tests of the commands, in course/ of the test's folder.
 *
 * `twice` is a C exercise with the visible tests `zero` and `three`, worth 1 each, and the hidden
 * `big`, worth 2. `order` is a quiz with one question, `top`, worth 1, whose answer is 4. Both are
 * in the assignment `first`. All that students must never get contains SAMPLE_SECRET. */
#pragma once

#define SAMPLE_SECRET "31337"
#define TWICE_RIGHT "int twice(int n)\n{\n    return n + n;\n}\n"
#define TWICE_WRONG "int twice(int n)\n{\n    return n * n;\n}\n"
#define TWICE_STARTER "int twice(int n)\n{\n    return 0;\n}\n"

void write_sample_course(void);
/* The same, and then its handout in handout/ and the folder work/ of the student "ana". */
void start_sample_course(void);
