/* A course in course/ whose C exercise "e" is handed in as a.c, and a student's folder work/. */
#pragma once

#include "support/support.h"

/* `spec` follows the title, kind and files. */
void write_c_exercise(const char *spec, const char *reference);
/* A file beside the spec. */
void write_beside(const char *name, const char *text);

/* The exercise's result, with hidden tests shown. It fails the test unless the exit status agrees
 * with the verdict. */
json_t *check_c(const char *source);

/* Asserts on the first row that did not pass, and returns it. A `line` of 0 asserts nothing. */
json_t *assert_failure(const json_t *exercise, const char *verdict, int line, const char *pattern);
void assert_passed(const json_t *exercise);
/* Each row's verdict, with a space between. */
const char *verdicts_of(const json_t *exercise);
