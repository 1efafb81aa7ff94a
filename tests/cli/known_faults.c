/* Faults reported against other graders that no other test rules out. docs/testing.md lists all. */
#include "support/c_exercise.h"
#include "support/class.h"

#define PRINTS_YES "#include <stdio.h>\nint main(void) { puts(\"yes\"); }\n"

/* Under a kernel's widest ASLR, a position-independent program can be put where the sanitizer's
 * heap must go. A test cannot turn that on, so this shows that the kernel has no say. */
START_TEST(the_sanitized_host_lies_at_a_fixed_address)
{
    write_c_exercise("tests: [{name: t}]\n", PRINTS_YES);
    assert_passed(check_c("#include <link.h>\n#include <stdio.h>\n#include <sys/auxv.h>\n"
                          "int main(void) {\n"
                          " ElfW(Ehdr) *host = (void *)(getauxval(AT_PHDR) - sizeof *host);\n"
                          " puts(host->e_type == ET_EXEC ? \"yes\" : \"no\");\n}\n"));
}

START_TEST(running_out_of_time_is_no_memory_fault)
{
    write_c_exercise("limits: {cpu: 100ms}\ntests: [{name: t}]\n", PRINTS_YES);
    assert_failure(check_c("#include <stdlib.h>\nint main(void) {\n malloc(8);\n"
                           " for (volatile int on = 1; on;) continue;\n}\n"),
                   "time-limit", 4, "loop");
}

/* Blanks at the end are ignored, so what was read up to the limit is the right answer. */
START_TEST(a_flood_after_the_right_answer_does_not_pass)
{
    write_c_exercise("limits: {cpu: 10s}\ntests: [{name: t}]\n", PRINTS_YES);
    assert_failure(
        check_c(format("#include <stdio.h>\nint main(void) { puts(\"yes\");\n"
                       " for (int i = 0; i < 99999; i++) fprintf(%s, \"%%99s\\n\", \"\");\n}\n",
                       _i ? "stderr" : "stdout")),
        "output-limit", 0, "limit of 1 MiB");
}

START_TEST(a_file_named_like_the_branch_changes_no_regrade)
{
    write_class_course(NULL);
    write_file("class/ana/main", "a binary");
    write_file("class/ana/HEAD", "notes");
    hand_in("ana", "one", 4, NULL);
    ck_assert_int_eq(batch_with("--rev main").status, 0);
    ck_assert_str_eq(grades_row("ana"), "4,0,4,graded");
    must_run("sed -i s/7005/4242/ course/exercises/one/exercise.yaml");
    ck_assert_int_eq(batch_with("--rev main").status, 0);
    ck_assert_str_eq(grades_row("ana"), "5,0,5,graded");
}

START_TEST(the_tests_that_the_manual_names_exist)
{
    const char *names = must_run(
        "grep -oP '`\\K[a-z0-9]+(_[a-z0-9]+){2,}(?=`)' '%s/docs/testing.md'", TEST_SOURCE_DIR);
    write_file("names", names);
    ck_assert_str_eq(must_run("for name in $(cat names); do grep -qr \"^START_TEST($name)\" "
                              "'%s/tests' || echo $name; done",
                              TEST_SOURCE_DIR),
                     "");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_sanitized_host_lies_at_a_fixed_address);
    tcase_add_test(tests, running_out_of_time_is_no_memory_fault);
    tcase_add_loop_test(tests, a_flood_after_the_right_answer_does_not_pass, 0, 2);
    tcase_add_test(tests, a_file_named_like_the_branch_changes_no_regrade);
    tcase_add_test(tests, the_tests_that_the_manual_names_exist);
}
