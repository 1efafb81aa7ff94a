/* For tests of the exercises that are answered in answers.txt. */
#pragma once

#include "support/support.h"

/* Writes course/ with one exercise, "x". `program`, unless it is NULL, becomes its p.c. */
void write_sheet_exercise(const char *spec, const char *program);
/* Checks `answers` as x/answers.txt, with further options for `check`; the exercise's result. */
json_t *check_sheet(const char *answers, const char *options);
/* The same with a course other than course/. */
json_t *check_sheet_in(const char *course, const char *id, const char *answers,
                       const char *options);
