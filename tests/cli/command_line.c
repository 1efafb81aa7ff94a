/* A slip on the command line, or in a course's own settings, exits with 2 and names the fix. */
#include "support/sample_course.h"
#include "support/support.h"

static const char *const slips[][2] = {
    {"stackgrade", "^Usage: .*\n  batch +Grade a class"},
    {"stackgrade chek", "did you mean \"check\""},
    {"stackgrade frobnicate", "unknown command \"frobnicate\"; see `stackgrade --help`"},
    {"stackgrade check a b", "too many arguments; usage: stackgrade check"},
    {"stackgrade export", "too few arguments"},
    {"stackgrade check -j 0", "-j takes a number from 1 to"},
    {"stackgrade check --format xml", "unknown format \"xml\"; use one of: text, json"},
    {"stackgrade check --course course -e twcie", "did you mean \"twice\""},
    {"echo 'timezone: Warsaw' >>course/exercises/course.yaml; stackgrade show --course course",
     "course.yaml:4:11: unknown time zone"},
    {"echo >course/reference/secret.txt; stackgrade show --course course", "secret.txt is empty"},
};

START_TEST(a_slip_is_named)
{
    write_sample_course();
    Outcome outcome = run("%s", slips[_i][0]);
    ck_assert_int_eq(outcome.status, 2);
    assert_matches(outcome.err, slips[_i][1]);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_slip_is_named, 0, G_N_ELEMENTS(slips));
}
