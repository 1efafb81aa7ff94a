#include <check.h>
#include <signal.h>

#include "stack.h"

START_TEST(calls_everything)
{
    STACK stack;
    initialize(&stack);
    push(&stack, 1);
    pop(&stack);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("core");
    tcase_add_test(tests, calls_everything);
    Suite *suite = suite_create("array stack");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
