#include <check.h>
#include <stddef.h>

#include "stack.h"

START_TEST(fails)
{
    ck_assert_int_eq(1, 2);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("core");
    tcase_add_test(tests, fails);
    Suite *suite = suite_create("linked stack");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
