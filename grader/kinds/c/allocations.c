/* A test that is run again with each of the student's allocations failing in turn. */
#include <signal.h>

#include "kinds/c/mode.h"

enum {
    MOST_FAILURES = 300
};

/* Past the limit, the first two thirds and the last third are tried. */
static guint64 next_failure(guint64 failing, guint64 count)
{
    gboolean skips = count > MOST_FAILURES && failing == MOST_FAILURES * 2 / 3;
    return skips ? count - MOST_FAILURES / 3 + 1 : failing + 1;
}

static gboolean aborted(const Run *run)
{
    return run->record.ending == ENDING_SIGNAL && run->record.number == SIGABRT;
}

/* What the reference does when memory runs out, a student's code may do too. */
static gboolean record_allocations(const Trial *reference, json_t *entry, GError **error)
{
    const CTest *test = reference->test;
    RunRequest request = c_test_request(test, test->input, test->input_size);
    g_autoptr(Run) baseline = mode_record_run(reference, &request, entry, error);
    if (!baseline)
        return FALSE;
    LeakCheck leaks = expected_leak_check(baseline);
    gboolean may_abort = aborted(baseline);
    guint64 count = baseline->record.heap.student_allocations;
    for (guint64 failing = 1; failing <= count; failing = next_failure(failing, count)) {
        request.failing_allocation = failing;
        g_autoptr(Run) run = run_program(reference->build->diagnosis.program, &request, error);
        g_autoptr(TestResult) failure = test_result_new("", 0, FALSE);
        if (!run)
            return FALSE;
        if (!run_ended_normally(run) && !aborted(run))
            return judge_diagnose(reference->build, &request, run, failure, error) &&
                   mode_blame_reference(test, failure, error);
        may_abort |= aborted(run);
        if (run->record.ending == ENDING_RETURNED)
            leaks = MIN(leaks, expected_leak_check(run));
    }
    json_object_set_new(entry, "may_abort", json_boolean(may_abort));
    json_object_set_new(entry, "leaks", json_integer(leaks));
    return TRUE;
}

static void name_allocation(Build *build, const Run *run, guint64 number, TestResult *row)
{
    Site site = SITE_OF(&build->diagnosis, &run->record.heap.failed);
    g_autofree char *where = site_phrase(&site);
    const char *function = run->record.heap.failed_function;
    g_autofree char *message = row->message;
    row->message = g_strdup_printf(
        "Memory can run out, so allocation %" G_GUINT64_FORMAT
        ", the %s %s, was made to fail. %s%s",
        number, function, where, message,
        row->verdict == VERDICT_MEMORY_LEAK && strcmp(function, "realloc") == 0
            ? " A realloc that fails keeps the old block, and p = realloc(p, n) loses it."
            : "");
    test_result_set_cause(row, "failed allocation: %s", row->cause ? row->cause : "crash");
    if (!row->file)
        site_locate(&site, row);
}

static gboolean grade_allocations(const Trial *trial, TestResult **rows, GError **error)
{
    const CTest *test = trial->test;
    RunRequest request = c_test_request(test, test->input, test->input_size);
    g_autoptr(Run) baseline =
        judge_input(trial, &request, mode_recorded_run(trial->key, 0), rows[0], error);
    if (!baseline)
        return FALSE;
    gboolean may_abort = json_is_true(json_object_get(trial->key, "may_abort"));
    LeakCheck leaks = test->checks_leaks ? json_integer_value(json_object_get(trial->key, "leaks"))
                                         : LEAKS_UNCHECKED;
    guint64 count =
        rows[0]->verdict == VERDICT_PASSED ? baseline->record.heap.student_allocations : 0;
    for (guint64 failing = 1; failing <= count; failing = next_failure(failing, count)) {
        request.failing_allocation = failing;
        g_autoptr(Run) run = judge_run(trial, &request, &(Expected){0}, error);
        if (!run)
            return FALSE;
        if (run->record.ending == ENDING_EXITED || (may_abort && aborted(run)) ||
            (run_ended_normally(run) && judge_leaks(trial->build, run, leaks, rows[0])))
            continue;
        if (!run_ended_normally(run) &&
            !judge_diagnose(trial->build, &request, run, rows[0], error))
            return FALSE;
        name_allocation(trial->build, run, failing, rows[0]);
        judge_add_context(&request, run, rows[0]);
        break;
    }
    return TRUE;
}

const Mode allocations_mode = {.record = record_allocations, .grade = grade_allocations};
