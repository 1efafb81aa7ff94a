/* Runs a solution on one input and decides the verdict, outside its process. A GError is a fault
 * of the grader's; the solution's faults go into the row. */
#pragma once

#include "kinds/c/expected.h"
#include "kinds/c/subject.h"

/* One test of one solution. All is borrowed. */
typedef struct {
    CExercise *c;
    const CTest *test;
    Subject *subject;
    Build *build;
    const json_t *key; /* this test's entry */
    GArray *reruns;    /* of Rerun, where each run is noted; usually NULL */
} Trial;

/* The caller frees the run. */
Run *judge_run(const Trial *trial, const RunRequest *request, const Expected *expected,
               GError **error);
/* Passes or fails `row`. */
gboolean judge_outcome(const Trial *trial, const RunRequest *request, const Run *run,
                       const Expected *expected, TestResult *row, GError **error);

/* The parts of that follow, for tests that judge in their own way. */
/* Whether the run ended in a way that needs no diagnosis: normally, or as the test expects. */
gboolean judge_ended_in_order(const Run *run, const Expected *expected);
gboolean judge_diagnose(Build *build, const RunRequest *request, const Run *run, TestResult *row,
                        GError **error);
/* Each of these returns TRUE, or else fails `row`. */
gboolean judge_leaks(Build *build, const Run *run, LeakCheck check, TestResult *row);
/* The ending, leaks and rules of a run that ended in order. */
gboolean judge_conduct(const Trial *trial, const Run *run, const Expected *expected,
                       TestResult *row);
/* Adds the input and what was printed to a row that failed. */
void judge_add_context(const RunRequest *request, const Run *run, TestResult *row);
