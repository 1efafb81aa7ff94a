#include <check.h>
#include <stddef.h>

#include "stack.h"

START_TEST(last_in_first_out)
{
    Node *top = NULL;
    char first[] = "first", second[] = "second", *data;
    ck_assert(push(&top, first));
    ck_assert(push(&top, second));
    ck_assert(pop(&top, &data));
    ck_assert_ptr_eq(data, second);
    ck_assert(peek(top, &data));
    ck_assert_ptr_eq(data, first);
    clear(&top);
}
END_TEST

START_TEST(empty_stack_refuses)
{
    Node *top = NULL;
    char *data;
    ck_assert(!pop(&top, &data));
    ck_assert(!peek(top, &data));
}
END_TEST

START_TEST(null_is_a_value)
{
    Node *top = NULL;
    char *data = "unset";
    ck_assert(push(&top, NULL));
    ck_assert(pop(&top, &data));
    ck_assert_ptr_null(data);
}
END_TEST

START_TEST(two_stacks_are_apart)
{
    Node *one = NULL, *other = NULL;
    char *data;
    ck_assert(push(&one, "one"));
    ck_assert(push(&other, "other"));
    ck_assert(pop(&other, &data));
    ck_assert_ptr_null(other);
    clear(&one);
}
END_TEST

START_TEST(clear_empties)
{
    Node *top = NULL;
    for (int i = 0; i < 3; i++)
        ck_assert(push(&top, "text"));
    clear(&top);
    ck_assert_ptr_null(top);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("core");
    tcase_add_test(tests, last_in_first_out);
    tcase_add_test(tests, empty_stack_refuses);
    tcase_add_test(tests, null_is_a_value);
    tcase_add_test(tests, two_stacks_are_apart);
    tcase_add_test(tests, clear_empties);
    Suite *suite = suite_create("linked stack");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
