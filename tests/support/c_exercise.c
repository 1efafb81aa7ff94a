#include "support/c_exercise.h"

void write_c_exercise(const char *spec, const char *reference)
{
    write_file("course/exercises/course.yaml", "title: T\n");
    write_beside("exercise.yaml", format("title: E\nkind: c\nfiles: [a.c]\n%s", spec));
    write_file("course/reference/e/a.c", reference);
}

void write_beside(const char *name, const char *text)
{
    write_file(format("course/exercises/e/%s", name), text);
}

json_t *check_c(const char *source)
{
    write_file("work/e/a.c", source);
    Outcome outcome = run("stackgrade check work --course course -e e --format json --show-hidden");
    ck_assert_msg(outcome.status <= 1, "exit %d: %s%s", outcome.status, outcome.err, outcome.out);
    json_t *exercise = json_at(parse_json(outcome.out), "exercises.0");
    ck_assert_int_eq(outcome.status, strcmp(text_at(exercise, "verdict"), "passed") != 0);
    return exercise;
}

static json_t *first_failure(const json_t *exercise)
{
    size_t index;
    json_t *row;
    json_array_foreach (json_at(exercise, "tests"), index, row)
        if (strcmp(text_at(row, "verdict"), "passed") != 0)
            return row;
    return NULL;
}

json_t *assert_failure(const json_t *exercise, const char *verdict, int line, const char *pattern)
{
    json_t *row = first_failure(exercise);
    ck_assert_msg(row, "it passed, but should be %s /%s/", verdict, pattern);
    const char *whole = keep(json_to_text(row, FALSE));
    ck_assert_msg(strcmp(text_at(row, "verdict"), verdict) == 0, "not %s: %s", verdict, whole);
    ck_assert_msg(!line || json_integer_value(json_at(row, "line")) == line, "not line %d: %s",
                  line, whole);
    assert_matches(text_at(row, "message"), pattern);
    return row;
}

void assert_passed(const json_t *exercise)
{
    const json_t *row = first_failure(exercise);
    ck_assert_msg(!row, "it failed: %s", row ? json_to_text(row, FALSE) : "");
    ck_assert_str_eq(text_at(exercise, "score"), text_at(exercise, "max_score"));
}

const char *verdicts_of(const json_t *exercise)
{
    const char *verdicts = "";
    size_t index;
    json_t *row;
    json_array_foreach (json_at(exercise, "tests"), index, row)
        verdicts = format("%s%s%s", verdicts, index ? " " : "", text_at(row, "verdict"));
    return verdicts;
}
