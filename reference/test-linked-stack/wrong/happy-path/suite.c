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

int main(void)
{
    TCase *tests = tcase_create("core");
    tcase_add_test(tests, last_in_first_out);
    Suite *suite = suite_create("linked stack");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
