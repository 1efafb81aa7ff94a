#include "course/spec.h"
#include "support/support.h"

static SpecDocument *parse(const char *text, GError **error)
{
    return spec_parse(&(File){"x.yaml", "x.yaml", (char *)text, strlen(text)}, error);
}

static const struct {
    const char *text, *message;
} traps[] = {
    {"value: #0123h\n", "^x.yaml:1:8: .*quote"},
    {"a: 1\ncode: mov #0123h, r4\n", "^x.yaml:2:11: .*quote.*\n.*mov #0123h.*\n +\\| {11}\\^$"},
    {"t: żółć\r\nb: 1\r\ncode: mov #1\r\n", "^x.yaml:3:11: .*quote"},
    {"set: {R12: #0123h}\nb: 1\n", "^x.yaml:1:.*quote"},
    {"ask: &0x09FE\n", "^x.yaml:1:6: .*anchor.*quote"},
    {"a: 1\nask: &total + 2\n", "^x.yaml:2:6: .*anchor.*quote"},
    {"a: ![1]\nb: !x [1]\n", "quote"},
    {"a: !x {b: 1}\n", "tag.*quote"},
    {"options:\n  - heap\n    - stack\n", "^x.yaml:2:5: .*indent it like the other items"},
    {"t: {hint: Pop, then push}\n", "^x.yaml:1:16: .*\"then push\".*comma"},
    {"t: {points:2}\n", "space after a colon"},
    {"answer: “a b”\n", "^x.yaml:1:9: .*typographic quotes"},
    {"```yaml\na: 1\n```\n", "^x.yaml:1:1: .*Markdown fence"},
    {"a:\u00A0x\nb: 1\n", "^x.yaml:1:3: .*no-break space"},
    {"a: 1\rb:\u00A0x\r", "^x.yaml:2:3: .*no-break space"},
    {"a:\n  -\u00A0x\n", "^x.yaml:2:4: .*no-break space"},
    {"a:\n\u00A0\u00A0b: 1\n", "^x.yaml:2:1: .*no-break space"},
    {"set: {&0x0200: 5}\n", "quote"},
    {"a: \"x\\0\"\n", "NUL"},
    {"a: {[1]: 2}\n", "a key must be a word"},
    {"a: 1\n<<<<<<< HEAD\nb: 2\n", "merge conflict"},
    {"a: *p\n", "alias.*quote"},
    {"a: !x y\n", "tag.*quote"},
    {"a:\n\t- 1\n", "^x.yaml:2:1: .*tabs"},
    {"a: 1\nb: 2\na: 3\n", "^x.yaml:3:1: .*repeated from line 1"},
    {"a: &x [*x]\n", "no whole &x"},
    {"a: 1\n---\nb: 2\n", "^x.yaml:2:1: .*second YAML document"},
    {"a: 1\nb: \xB3\xF3\n", "^x.yaml:2:4: .*not UTF-8"},
    {"a: 1\nb: x\x01\n", "^x.yaml:2:5: control"},
    {"\xFF\xFE"
     "a",
     "UTF-16"},
    {"", "^x.yaml:1:1: expected lines"},
    {"- 1\n", "expected lines"},
    {"a: \"\\d+\"\n", "single quotes"},
    {"a: b: c\n", "quote a text"},
    {"a: \"open\nb: 1\n", "^x.yaml:1:4: "},
    {"a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[1\n", "nested more than 32"},
    {"a: &a [1,1,1,1,1,1,1,1,1,1]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]\n"
     "c: &c [*b,*b,*b,*b,*b,*b,*b,*b,*b,*b]\nd: &d [*c,*c,*c,*c,*c,*c,*c,*c,*c,*c]\n"
     "e: &e [*d,*d,*d,*d,*d,*d,*d,*d,*d,*d]\nf: &f [*e,*e,*e,*e,*e,*e,*e,*e,*e,*e]\n",
     "counting aliases"},
};

START_TEST(names_each_trap)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(parse(traps[_i].text, &error));
    ck_assert_int_eq(error_code(error), ERROR_INPUT);
    assert_matches(error->message, traps[_i].message);
}

START_TEST(reads_values_as_people_write_them)
{
    g_autoptr(SpecDocument) document =
        parse("\xEF\xBB\xBFhex: 0200h # a comment\r\nzero: 010\r\nsize: 1.5 MiB\r\ntime: 250ms\r\n"
              "flag: Yes\r\nrange: -2..0x10\r\nshared: &s {a: 1}\r\nagain: *s\r\none: x.c\r\n"
              "block: |\r\n  push #1\r\n  pop\r\nfirst: &n 7\r\nsecond: *n\r\n"
              "prose: “Push” adds - as\u00A0you\r\n  know - to the “top”\r\n",
              NULL);
    const Spec *root = document->root;
    gint64 low = 0, high = 0;
    spec_range(spec_get(root, "range"), -9, 99, &low, &high);
    ck_assert(low == -2 && high == 16);
    ck_assert_int_eq(spec_integer(spec_get(root, "hex"), 0, 9999, 0), 0x200);
    ck_assert_int_eq(spec_integer(spec_get(root, "zero"), 0, 9999, 0), 10);
    ck_assert_int_eq(spec_bytes(spec_get(root, "size"), 0, G_MAXINT, 0), 3 << 19);
    ck_assert_int_eq(spec_milliseconds(spec_get(root, "time"), 0, 999, 0), 250);
    ck_assert(spec_flag(spec_get(root, "flag"), FALSE));
    ck_assert_int_eq(spec_integer(spec_get(spec_get(root, "again"), "a"), 0, 9, 0), 1);
    ck_assert_int_eq(spec_length(spec_get(root, "one")), 1);
    ck_assert_str_eq(spec_text(spec_get(root, "block"), ""), "push #1\npop\n");
    ck_assert_int_eq(spec_integer(spec_get(root, "second"), 0, 9, 0), 7);
    ck_assert_str_eq(spec_text(spec_get(root, "prose"), ""),
                     "“Push” adds - as\u00A0you know - to the “top”");
    ck_assert(spec_check(document, NULL));
}

START_TEST(reports_the_first_wrong_value_with_its_fix)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SpecDocument) document = parse("title: x\npionts: 1,5\n", NULL);
    spec_allow(document->root, WORDS("title"), WORDS("points"), NULL);
    ck_assert(spec_number(spec_get(document->root, "pionts"), 0, 9, 7) == 7);
    ck_assert(!spec_check(document, &error));
    ck_assert_str_eq(error->message,
                     "x.yaml:2:1: unknown key \"pionts\"; did you mean \"points\"?\n"
                     "    2 | pionts: 1,5\n"
                     "      | ^");
}

static const char *const wrong_values[][2] = {
    {"flag: maybe", "true or false"},
    {"integer: 1.0", "whole number from 0 to 9"},
    {"integer: 10", "whole number from 0 to 9"},
    {"integer:", "a value is missing"},
    {"integer: [1]", "expected one value"},
    {"range: 5..1", "rising range"},
    {"size: 1MB", "in bytes, KiB, MiB or GiB"},
    {"time: 5", "with its unit"},
};

START_TEST(each_reader_refuses_what_it_cannot_read)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SpecDocument) document = parse(wrong_values[_i][0], NULL);
    const Spec *root = document->root;
    gint64 low, high;
    spec_flag(spec_get(root, "flag"), FALSE);
    spec_integer(spec_get(root, "integer"), 0, 9, 0);
    spec_range(spec_get(root, "range"), 0, 9, &low, &high);
    spec_bytes(spec_get(root, "size"), 0, G_MAXINT, 0);
    spec_milliseconds(spec_get(root, "time"), 0, G_MAXINT, 0);
    ck_assert(!spec_check(document, &error));
    assert_matches(error->message, wrong_values[_i][1]);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, names_each_trap, 0, G_N_ELEMENTS(traps));
    tcase_add_test(tests, reads_values_as_people_write_them);
    tcase_add_loop_test(tests, each_reader_refuses_what_it_cannot_read, 0,
                        G_N_ELEMENTS(wrong_values));
    tcase_add_test(tests, reports_the_first_wrong_value_with_its_fix);
}
