/* The tests of a Check suite, as its own main registers them. */
#pragma once

#include "kinds/c/subject.h"

enum {
    SUITE_MOST_TESTS = 1000
};

/* A new array of {name, signal, exit}. Where the suite's main fails, it is empty and `failure` says
 * why. NULL is a fault of the grader's. */
json_t *suite_list(Build *build, RunRequest request, TestResult *failure, GError **error);
