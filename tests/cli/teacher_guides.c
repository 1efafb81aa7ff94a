/* Follows the teacher's guides as they are written. */
#include "support/guide.h"
#include "support/support.h"

START_TEST(writing_exercises)
{
    run_guide("docs/teacher.md");
    assert_lacks(read_file("handout/exercises/largest/exercise.yaml"), "negative");
}

START_TEST(moving_a_course)
{
    must_run("cp -R '%s/tests/data/old-course' old", TEST_SOURCE_DIR);
    run_guide("docs/moving-a-course.md");
    /* A fault in the first exercise costs its own parts, and nothing in the second. */
    must_run("cp -R old work && cp course/reference/c202/wrong/one-short/c202.c work/c202/");
    json_t *result = parse_json(run("stackgrade check work --course course --format json").out);
    ck_assert_str_eq(text_at(result, "exercises.0.tests.0.verdict"), "passed");
    ck_assert_str_eq(text_at(result, "exercises.0.tests.2.verdict"), "wrong-answer");
    ck_assert_str_eq(text_at(result, "exercises.0.tests.2.max_score"), "2");
    ck_assert_str_eq(text_at(result, "exercises.1.verdict"), "passed");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, writing_exercises);
    tcase_add_test(tests, moving_a_course);
}
