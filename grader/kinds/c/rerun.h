/* Finds the one run that decided a row, for tools that show it again. */
#pragma once

#include "kinds/c/judge.h"

/* Owns its members, but not the test and the build. */
typedef struct {
    const CTest *test;
    Subject *subject;
    const Build *build;
    TestResult *row;
    RunRequest request; /* with the shrunk input, the failing allocation, or the suite's test */
    GString *input;
    GString *expected; /* on the driver's channel if it has one, else as output; may be NULL */
} Rerun;

void rerun_clear(Rerun *rerun);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rerun, rerun_clear)

/* Grades the row's test again. Code that does not build is an ERROR_SUBMISSION. */
gboolean rerun_find(const Exercise *exercise, const Attempt *attempt, const char *row, Rerun *rerun,
                    GError **error);
/* For judge_run: adds a run to a trial's `reruns`. */
void rerun_note(const Trial *trial, const RunRequest *request, const Expected *expected);
