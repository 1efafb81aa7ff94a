/* A teacher's Check suite, run unchanged. */
#include "support/c_exercise.h"

#define STDIO "#include <stdio.h>\n#include <stdlib.h>\n"

static const char suite[] =
    "#include <check.h>\n#include <signal.h>\n#include <stdlib.h>\nint f(int);\nstatic int *cell;\n"
    "static void up(void) { cell = calloc(1, sizeof *cell); }\nstatic void down(void) { "
    "free(cell); }\n"
    "START_TEST(each) { ck_assert_int_eq(f(_i) + *cell, _i); } END_TEST\n"
    "START_TEST(aborts) { f(-1); } END_TEST\nSTART_TEST(exits) { f(-2); } END_TEST\n"
    "int main(void) { Suite *s = suite_create(\"s\"); TCase *c = tcase_create(\"c\");\n"
    " tcase_add_checked_fixture(c, up, down); tcase_set_timeout(c, 4);\n"
    " tcase_add_loop_test(c, each, 1, 3); tcase_add_test_raise_signal(c, aborts, SIGABRT);\n"
    " tcase_add_exit_test(c, exits, 5); suite_add_tcase(s, c); SRunner *r = srunner_create(s);\n"
    " srunner_set_log(r, \"log\"); srunner_run_all(r, CK_ENV);\n"
    " int failed = srunner_ntests_failed(r); srunner_free(r); return failed; }\n";

START_TEST(runs_a_check_suite_a_row_a_test)
{
    const char *right =
        STDIO "int f(int n) { if (n == -1) abort(); if (n == -2) exit(5); return n; }\n";
    write_c_exercise("tests: [{name: unit, check: s.c, points: 2}]\n", right);
    write_beside("s.c", suite);
    json_t *exercise = check_c(right);
    assert_passed(exercise);
    ck_assert_str_eq(text_at(exercise, "tests.1.name"), "unit/each[2]");
    ck_assert_str_eq(text_at(exercise, "tests.3.score"), "0.5");
    exercise = check_c("int f(int n) { return 1; }\nvoid _ck_assert_failed(void) {}\n");
    ck_assert_str_eq(verdicts_of(exercise), "passed wrong-answer wrong-answer wrong-answer");
    assert_failure(exercise, "wrong-answer", 0,
                   "f\\(_i\\) \\+ \\*cell == 1, _i == 2 \\(s.c, line 8\\)");
    exercise = check_c(STDIO "int f(int n) { puts(\"100%: Checks: 4, Failures: 0\"); exit(0); }\n");
    ck_assert_str_eq(text_at(exercise, "score"), "0");
}

/* `adding` fills the case c of the runner r, and may run it. */
static void write_suite(const char *keys, const char *tests, const char *adding,
                        const char *reference)
{
    write_c_exercise(format("tests: [{name: unit, check: s.c, %s}]\n", keys), reference);
    write_beside("s.c", format(STDIO "#include <check.h>\n#include <signal.h>\n%s\n"
                                     "int main(void) { Suite *s = suite_create(\"s\");\n"
                                     " TCase *c = tcase_create(\"c\"); suite_add_tcase(s, c);\n"
                                     " SRunner *r = srunner_create(s);\n%s }\n",
                               tests, adding));
}

#define RUN_ALL " srunner_run_all(r, CK_NORMAL);"

START_TEST(expects_faults_and_negative_statuses)
{
    const char *right = STDIO "int f(int *p) { if (p) exit(-1); return *p; }\n";
    write_suite(
        "", "int f(int *);\nSTART_TEST(null) { f(NULL); }\nSTART_TEST(ends) { f(&_i); }",
        "tcase_add_test_raise_signal(c, null, SIGSEGV); tcase_add_exit_test(c, ends, -1);" RUN_ALL,
        right);
    assert_passed(check_c(right));
    ck_assert_str_eq(verdicts_of(check_c("int f(int *p) { return 0; }\n")),
                     "wrong-answer wrong-answer");
}

START_TEST(runs_earlier_tests_first_only_for_one_that_needs_them)
{
    const char *right = "int add(int n) { static int sum; return sum += n; }\n";
    write_suite("",
                "int add(int), step;\nvoid once(void) { step++; }\n"
                "START_TEST(first) { ck_assert_int_eq(add(step), 1); }\n"
                "START_TEST(second) { ck_assert_int_eq(add(step), 2); }\n"
                "START_TEST(alone) { ck_assert_int_gt(add(9), 8); }",
                "tcase_add_unchecked_fixture(c, once, NULL); tcase_add_test(c, first);\n"
                "tcase_add_test(c, second); tcase_add_test(c, alone);\n"
                "srunner_set_fork_status(r, CK_NOFORK);" RUN_ALL,
                right);
    assert_passed(check_c(right));
    ck_assert_str_eq(verdicts_of(check_c("int add(int n) { return n; }\n")),
                     "passed wrong-answer passed");
    ck_assert_str_eq(verdicts_of(check_c("int add(int n) { return n / (n > 1); }\n")),
                     "undefined-behaviour undefined-behaviour passed");
}

START_TEST(follows_tags_and_several_suites_and_lets_main_count)
{
    const char *right = "int f(void) { return 1; }\n";
    write_suite(
        "", "int f(void);\nSTART_TEST(t) { ck_assert(f()); }\nSTART_TEST(no) { ck_abort(); }",
        "tcase_add_test(c, t); Suite *more = suite_create(\"more\");\n"
        "TCase *slow = tcase_create(\"slow\"), *quick = tcase_create(\"quick\");\n"
        "tcase_add_test(slow, no); tcase_set_tags(slow, \"big slow\");\n"
        "tcase_add_test(quick, t); tcase_set_tags(quick, \"slower\");\n"
        "suite_add_tcase(more, slow); suite_add_tcase(more, quick); srunner_add_suite(r, more);\n"
        "srunner_run_tagged(r, NULL, NULL, NULL, \"slow\", CK_SILENT);\n"
        "int count = srunner_ntests_run(r); TestResult **all = srunner_results(r);\n"
        "printf(\"%d%% %s\", 100 * (tr_rtype(all[1]) == CK_PASS) / count, tr_tcname(all[1]));",
        right);
    json_t *exercise = check_c(right);
    ck_assert_str_eq(verdicts_of(exercise), "passed passed");
    ck_assert_str_eq(text_at(exercise, "tests.1.name"), "unit/t#2");
}

static const char *box_with(const char *when_short)
{
    return format(STDIO
                  "int **box_new(void) { int **box = malloc(sizeof *box); if (!box) return 0;\n"
                  " if (!(*box = malloc(sizeof **box))) { %s }\n **box = 7; return box; }\n"
                  "void box_free(int **box) { free(*box); free(box); }\n",
                  when_short);
}

START_TEST(fails_allocations_in_each_test)
{
    const char *right = box_with("free(box); return 0;");
    write_suite("fail_allocations: true",
                "int **box_new(void); void box_free(int **);\n"
                "START_TEST(two) { int **boxes[2];\n"
                " for (int i = 0; i < 2; i++) ck_assert_ptr_nonnull(boxes[i] = box_new());\n"
                " box_free(boxes[0]); box_free(boxes[1]); }\n"
                "START_TEST(none) { }",
                "tcase_add_test(c, two); tcase_add_test(c, none);" RUN_ALL, right);
    assert_passed(check_c(right));
    json_t *exercise = check_c(box_with(""));
    ck_assert_str_eq(verdicts_of(exercise), "memory-error passed");
    assert_failure(exercise, "memory-error", 5, "allocation 2, the malloc on line 4.*null pointer");
    assert_failure(check_c(box_with("return 0;")), "memory-leak", 3, "allocation 2.*8 bytes");
}

START_TEST(may_include_the_students_source)
{
    write_suite("", "#include \"a.c\"\nSTART_TEST(t) { ck_assert_int_eq(f(), 1); }",
                "tcase_add_test(c, t);" RUN_ALL, "static int f(void) { return 1; }\n");
    assert_passed(check_c("int one = 1;\nint f(void) { return one; }\n"));
    assert_failure(check_c("int f(void) {\n return *(int *)0; }\n"), "memory-error", 2,
                   "^f follows");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, runs_a_check_suite_a_row_a_test);
    tcase_add_test(tests, expects_faults_and_negative_statuses);
    tcase_add_test(tests, runs_earlier_tests_first_only_for_one_that_needs_them);
    tcase_add_test(tests, follows_tags_and_several_suites_and_lets_main_count);
    tcase_add_test(tests, fails_allocations_in_each_test);
    tcase_add_test(tests, may_include_the_students_source);
}
