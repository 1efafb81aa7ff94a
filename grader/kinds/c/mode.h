/* The ways in which a test can run: each records the reference, names its rows and grades them. */
#pragma once

#include "kinds/c/judge.h"

typedef struct {
    /* Fills a test's entry in the key from the reference, or gives an ERROR_INPUT. */
    gboolean (*record)(const Trial *reference, json_t *entry, GError **error);
    /* Optional, where a test has several rows. */
    void (*outline)(const CTest *test, const json_t *entry, ExerciseResult *result);
    gboolean (*grade)(const Trial *trial, TestResult **rows, GError **error);
} Mode;

extern const Mode plain_mode, suite_mode, split_mode, generated_mode, growth_mode;

const Mode *mode_of(const CTest *test);
/* Adds a test's rows. */
void mode_outline(const CTest *test, const json_t *entry, ExerciseResult *result);

/* Runs the reference, and appends what it showed to the entry's "runs". A fault of the reference's
 * is an ERROR_INPUT. Returns the run, which the caller frees. */
Run *mode_record_run(const Trial *reference, const RunRequest *request, json_t *entry,
                     GError **error);
/* Passes or fails `row` on one input. Returns the run, which the caller frees. */
Run *mode_grade_run(const Trial *trial, const RunRequest *request, const json_t *recorded,
                    TestResult *row, GError **error);
const json_t *mode_recorded_run(const json_t *entry, gsize index);
/* Sets an ERROR_INPUT at the test's place in the spec, and returns FALSE. */
gboolean mode_blame_reference(const CTest *test, const TestResult *failure, GError **error);
gboolean mode_blame_test(const CTest *test, const char *message, GError **error);
