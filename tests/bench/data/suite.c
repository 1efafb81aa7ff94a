#include <check.h>
#include <stdlib.h>

#include "stack.h"

START_TEST(gives_back)
{
    Node *top = NULL;
    int value;
    ck_assert(push(&top, _i) && pop(&top, &value));
    ck_assert_int_eq(value, _i);
}
END_TEST

int main(int argc, char **argv)
{
    Suite *suite = suite_create("stack");
    TCase *core = tcase_create("core");
    tcase_add_loop_test(core, gives_back, 0, atoi(argv[argc - 1]));
    suite_add_tcase(suite, core);
    srunner_run_all(srunner_create(suite), CK_NORMAL);
}
