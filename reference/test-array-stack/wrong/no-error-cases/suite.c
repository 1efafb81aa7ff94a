#include <check.h>
#include <signal.h>

#include "stack.h"

START_TEST(holds_its_capacity)
{
    STACK stack;
    initialize(&stack);
    for (int i = 0; i < STACKSIZE; i++)
        push(&stack, i * 1000 - 1);
    for (int i = STACKSIZE - 1; i >= 0; i--) {
        ck_assert_int_eq(peek(&stack), i * 1000 - 1);
        ck_assert_int_eq(pop(&stack), i * 1000 - 1);
    }
}
END_TEST

START_TEST(two_stacks_are_apart)
{
    STACK one, other;
    initialize(&one);
    initialize(&other);
    push(&one, 1);
    push(&other, 2);
    ck_assert_int_eq(other.size, 1);
    ck_assert_int_eq(pop(&one), 1);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("core");
    tcase_add_test(tests, holds_its_capacity);
    tcase_add_test(tests, two_stacks_are_apart);
    Suite *suite = suite_create("array stack");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
