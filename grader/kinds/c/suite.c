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
        g_auto(GStrv) fields = g_strsplit(*line, " ", 3);
        if (g_strv_length(fields) == 3)
            json_array_append_new(
                tests,
                json_pack("{sisiso}", "signal", (int)g_ascii_strtoll(fields[0], NULL, 10), "exit",
                          (int)g_ascii_strtoll(fields[1], NULL, 10), "name", json_text(fields[2])));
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

static RunRequest request_for(const CTest *test, gsize index)
{
    RunRequest request = c_test_request(test, test->input, test->input_size);
    request.suite_test = (int)index;
    return request;
}

static gboolean record_suite(const Trial *reference, json_t *entry, GError **error)
{
    g_autoptr(TestResult) failure = test_result_new("", 0, FALSE);
    g_autoptr(json_t) tests =
        suite_list(reference->build, request_for(reference->test, 0), failure, error);
    if (!tests)
        return FALSE;
    if (failure->message)
        return mode_blame_reference(reference->test, failure, error);
    for (gsize i = 0; i < json_array_size(tests); i++) {
        json_t *listed = json_array_get(tests, i);
        CTest stated = *reference->test;
        stated.signal = (int)json_integer_value(json_object_get(listed, "signal"));
        stated.exit_status = (int)json_integer_value(json_object_get(listed, "exit"));
        Trial trial = *reference;
        trial.test = &stated;
        RunRequest request = request_for(&stated, i);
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
        RunRequest request = request_for(trial->test, i);
        g_autoptr(Run) run =
            judge_input(trial, &request, mode_recorded_run(trial->key, i), rows[i], error);
        if (!run)
            return FALSE;
    }
    return TRUE;
}

const Mode suite_mode = {.record = record_suite, .outline = outline_suite, .grade = grade_suite};
