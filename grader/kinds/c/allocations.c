#include "kinds/c/allocations.h"

#include <signal.h>

enum {
    MOST_FAILURES = 300
};

/* Moves on to the next allocation to fail, if any. Past the limit, the first two thirds and the
 * last third are tried. */
static gboolean advance(RunRequest *request, const Run *baseline)
{
    guint64 count = baseline->record.heap.student_allocations;
    if (count > MOST_FAILURES && request->failing_allocation == MOST_FAILURES * 2 / 3)
        request->failing_allocation = count - MOST_FAILURES / 3;
    return ++request->failing_allocation <= count;
}

static int signal_of(const Run *run)
{
    return run->record.ending == ENDING_SIGNAL ? run->record.number : 0;
}

/* Any output is allowed, so a suite's check may fail. */
static gboolean survived(const Run *run, const Run *baseline, gboolean may_abort)
{
    if (signal_of(run))
        return signal_of(run) == signal_of(baseline) || (may_abort && signal_of(run) == SIGABRT);
    return run_ended_normally(run) || run->record.ending == ENDING_SUITE_FAILED;
}

static void name_allocation(Build *build, const Run *run, guint64 number, TestResult *row)
{
    Site site = SITE_OF(&build->diagnosis, &run->record.heap.failed);
    g_autofree char *where = site_phrase(&site);
    const char *function = run->record.heap.failed_function;
    test_result_fail(
        row, row->verdict,
        "Memory can run out, so allocation %" G_GUINT64_FORMAT
        ", the %s %s, was made to fail. %s%s",
        number, function, where, row->message,
        row->verdict == VERDICT_MEMORY_LEAK && strcmp(function, "realloc") == 0
            ? " A realloc that fails keeps the old block, and p = realloc(p, n) loses it."
            : "");
    test_result_set_cause(row, CAUSE_FAILED_ALLOCATION "%s", row->cause ? row->cause : "crash");
    if (!row->file)
        site_locate(&site, row);
}

gboolean allocations_record(const Trial *reference, RunRequest request, const Run *baseline,
                            json_t *recorded, TestResult *row, GError **error)
{
    if (!reference->test->fails_allocations || row->verdict != VERDICT_PASSED)
        return TRUE;
    LeakCheck leaks = expected_leak_check(baseline);
    gboolean may_abort = FALSE;
    while (advance(&request, baseline)) {
        g_autoptr(Run) run = run_program(reference->build->diagnosis.program, &request, error);
        if (!run)
            return FALSE;
        if (!survived(run, baseline, TRUE)) {
            if (!judge_diagnose(reference->build, &request, run, row, error))
                return FALSE;
            name_allocation(reference->build, run, request.failing_allocation, row);
            return TRUE;
        }
        may_abort |= signal_of(run) == SIGABRT;
        if (run->record.ending == ENDING_SUITE_FAILED && run->record.heap.lost.blocks > 0)
            leaks = LEAKS_UNCHECKED;
        else if (run_ended_normally(run) && run->record.ending != ENDING_EXITED)
            leaks = MIN(leaks, expected_leak_check(run));
    }
    json_object_set_new(recorded, "out_of_memory",
                        json_pack("{sbsi}", "may_abort", may_abort, "leaks", leaks));
    return TRUE;
}

gboolean allocations_judge(const Trial *trial, RunRequest request, const Run *baseline,
                           const json_t *recorded, TestResult *row, GError **error)
{
    if (!trial->test->fails_allocations)
        return TRUE;
    const json_t *allowed = json_object_get(recorded, "out_of_memory");
    gboolean may_abort = json_is_true(json_object_get(allowed, "may_abort"));
    LeakCheck leaks = trial->test->checks_leaks
                          ? json_integer_value(json_object_get(allowed, "leaks"))
                          : LEAKS_UNCHECKED;
    while (row->verdict == VERDICT_PASSED && advance(&request, baseline)) {
        g_autoptr(Run) run = judge_run(trial, &request, &(Expected){0}, error);
        if (!run)
            return FALSE;
        Ending ending = run->record.ending;
        if (!survived(run, baseline, may_abort)) {
            if (!judge_diagnose(trial->build, &request, run, row, error))
                return FALSE;
        } else if (ending == ENDING_EXITED ||
                   judge_leaks(trial->build, run,
                               ending == ENDING_SUITE_FAILED ? MIN(leaks, LEAKS_LOST) : leaks,
                               row)) {
            continue;
        }
        name_allocation(trial->build, run, request.failing_allocation, row);
        judge_add_context(&request, run, row);
    }
    return TRUE;
}
