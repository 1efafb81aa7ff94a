/* A teacher's Check suite: a row, and a process, for each of its tests. */
#include "kinds/c/suite.h"

#include "kinds/c/mode.h"

json_t *suite_list(Build *build, RunRequest request, TestResult *failure, GError **error)
{
    request.suite_test = SUITE_LIST;
    g_autoptr(Run) run = run_program(build->diagnosis.program, &request, error);
    if (!run)
        return NULL;
    if (!run_ended_normally(run))
        return judge_diagnose(build, &request, run, failure, error) ? json_array() : NULL;
    json_t *tests = json_array();
    g_auto(GStrv) lines = g_strsplit(run->report->str, "\n", SUITE_MOST_TESTS + 2);
    for (GStrv line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, " ", 4);
        if (g_strv_length(fields) == 4)
            json_array_append_new(
                tests, json_pack("{sisisbso}", "signal", (int)g_ascii_strtoll(fields[0], NULL, 10),
                                 "exit", (int)g_ascii_strtoll(fields[1], NULL, 10), "no_fork",
                                 *fields[2] == '1', "name", json_text(fields[3])));
    }
    if (json_array_size(tests) == 0)
        test_result_fail(failure, VERDICT_WRONG_ANSWER,
                         "The suite runs no tests. Its main must add each with tcase_add_test, and "
                         "call srunner_run_all.");
    if (json_array_size(tests) > SUITE_MOST_TESTS) {
        test_result_fail(failure, VERDICT_RULE_BROKEN, "A suite may have at most %d tests.",
                         SUITE_MOST_TESTS);
        json_array_clear(tests);
    }
    return tests;
}

/* The spec's test, with the ending that the suite states for one of its own. */
static CTest as_listed(const CTest *test, const json_t *listed)
{
    CTest stated = *test;
    stated.signal = (int)json_integer_value(json_object_get(listed, "signal"));
    stated.exit_status = (int)json_integer_value(json_object_get(listed, "exit"));
    return stated;
}

static RunRequest request_for(const CTest *test, const json_t *listed, gsize index)
{
    CTest stated = as_listed(test, listed);
    RunRequest request = c_test_request(&stated, test->input, test->input_size);
    request.suite_test = (int)index;
    request.after_earlier = json_is_true(json_object_get(listed, "after_earlier"));
    return request;
}

/* Under CK_NOFORK a test may build on those before it. They are run first only where the reference
 * needs that, since a fault in one of them then costs this row too. */
static gboolean find_dependence(const Trial *reference, json_t *listed, gsize index, GError **error)
{
    if (!json_is_true(json_object_get(listed, "no_fork")))
        return TRUE;
    RunRequest request = request_for(reference->test, listed, index);
    g_autoptr(Run) run = run_program(reference->build->diagnosis.program, &request, error);
    if (run && !run_ended_normally(run) && !reference->test->signal)
        json_object_set_new(listed, "after_earlier", json_true());
    return run != NULL;
}

static gboolean record_suite(const Trial *reference, json_t *entry, GError **error)
{
    g_autoptr(TestResult) failure = test_result_new("", 0, FALSE);
    g_autoptr(json_t) tests =
        suite_list(reference->build, request_for(reference->test, NULL, 0), failure, error);
    if (!tests)
        return FALSE;
    if (failure->message)
        return mode_blame_reference(reference->test, failure, error);
    for (gsize i = 0; i < json_array_size(tests); i++) {
        json_t *listed = json_array_get(tests, i);
        CTest stated = as_listed(reference->test, listed);
        Trial trial = *reference;
        trial.test = &stated;
        if (!find_dependence(&trial, listed, i, error))
            return FALSE;
        RunRequest request = request_for(&stated, listed, i);
        g_autoptr(Run) run = mode_record_run(&trial, &request, entry, error);
        if (!run)
            return FALSE;
        json_object_update((json_t *)mode_recorded_run(entry, i), listed);
    }
    return TRUE;
}

static void outline_suite(const CTest *test, const json_t *entry, ExerciseResult *result)
{
    gsize count = json_array_size(json_object_get(entry, "runs"));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (gsize i = 0; i < count; i++) {
        g_autofree char *own = json_dup_text(mode_recorded_run(entry, i), "name");
        g_autofree char *name = g_strconcat(test->row.name, "/", own, NULL);
        g_autofree char *numbered = g_strdup_printf("%s#%u", name, (guint)i + 1);
        const TestResult *row =
            exercise_result_add(result, g_hash_table_contains(seen, name) ? numbered : name,
                                test->row.points / (double)count, test->row.hidden);
        g_hash_table_add(seen, row->name);
    }
}

static gboolean grade_suite(const Trial *trial, TestResult **rows, GError **error)
{
    for (gsize i = 0; mode_recorded_run(trial->key, i); i++) {
        RunRequest request = request_for(trial->test, mode_recorded_run(trial->key, i), i);
        g_autoptr(Run) run =
            mode_grade_run(trial, &request, mode_recorded_run(trial->key, i), rows[i], error);
        if (!run)
            return FALSE;
    }
    return TRUE;
}

const Mode suite_mode = {.record = record_suite, .outline = outline_suite, .grade = grade_suite};
