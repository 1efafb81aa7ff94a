/* Endings and directives that none of the shipped course's MSP430 solutions reaches. */
#include "support/support.h"

START_TEST(an_endless_loop_is_blamed_on_its_outermost_jump)
{
    write_file("course/exercises/course.yaml", "title: T\n");
    write_file("course/exercises/e/exercise.yaml",
               "title: E\nkind: msp430\nfiles: [a.asm]\ncall: f\nresults: [R4]\n"
               "limits: {steps: 5000}\ntests: [{name: t}]\n");
    write_file("course/reference/e/a.asm", "f: clr r4\n ret\n");
    write_file("work/e/a.asm", "f: mov #3, r5\ninner: dec r5\n jnz inner\n inc r4\n jmp f\n");
    Outcome outcome = run("stackgrade check work --course course --format json");
    const json_t *row = json_at(parse_json(outcome.out), "exercises.0.tests.0");
    ck_assert_str_eq(text_at(row, "verdict"), "time-limit");
    ck_assert_str_eq(text_at(row, "line"), "5");
    assert_matches(text_at(row, "message"), "5,000 instructions.*keeps going back to");
}

START_TEST(an_interrupt_without_a_routine_is_a_crash)
{
    write_file("a.asm", "main: mov #0x400, sp\n eint\n nop\n nop\n nop\n jmp $\n");
    Outcome outcome = run("stackgrade sim a.asm --interrupt 3:0xFFE4");
    ck_assert_int_eq(outcome.status, 1);
    assert_matches(outcome.out, "crash.*vector\\s+at\\s+0xFFE4");
}

START_TEST(a_source_can_refuse_to_assemble)
{
    write_file("a.asm", "main: nop\n .error \"not finished\"\n");
    Outcome outcome = run("stackgrade asm a.asm -o a.hex");
    ck_assert_int_eq(outcome.status, 1);
    assert_matches(outcome.err, "^a.asm:2:2: error: .*not finished");
}

/* A source, and its bytes as Intel HEX writes them. */
static const char *const sources[][2] = {
    {" .cdecls C,LIST,\"a.h\"\nmain: mov #TOP, r4\n", "34400004"},
    {"main: nop\n .space 2, 0xAB\n", "0343ABAB"},
    {"skip MACRO\n LOCAL over\n JMP over\n NOP\nover ENDM\nmain skip\n skip\n END\n",
     "013C0343013C0343"},
};

START_TEST(a_rare_directive_gives_its_bytes)
{
    write_file("a.h", "#define TOP 0x400\nint f(void);\n");
    write_file("a.asm", sources[_i][0]);
    must_run("stackgrade asm a.asm -o a.hex");
    assert_matches(read_file("a.hex"), format("^:\\w{8}%s\\w\\w\r?\n", sources[_i][1]));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_endless_loop_is_blamed_on_its_outermost_jump);
    tcase_add_test(tests, an_interrupt_without_a_routine_is_a_crash);
    tcase_add_test(tests, a_source_can_refuse_to_assemble);
    tcase_add_loop_test(tests, a_rare_directive_gives_its_bytes, 0, G_N_ELEMENTS(sources));
}
