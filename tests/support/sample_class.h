/* A class of the sample course, for tests of its reports: roster.csv, repos/ and the grades in
 * out/.
 *
 *   ana    all right: 5 of 5
 *   bor    squares, and so passes only `zero`: 1; his name and his file hold SAMPLE_MARKUP
 *   cene   the same fault, and the quiz right: 2
 *   dora   a null pointer on line 4 in `three` and `big`: 1
 *   eva    the starter, untouched: 0
 *   filip  a repository that does not exist: not graded */
#pragma once

#include "support/sample_course.h"
#include "support/support.h"

#define SAMPLE_MARKUP "</pre></script><img src=x onerror=alert(1)>"

void write_sample_class(void);
void grade_sample_class(void);
