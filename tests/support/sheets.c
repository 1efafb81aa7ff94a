#include "support/sheets.h"

void write_sheet_exercise(const char *spec, const char *program)
{
    write_file("course/exercises/course.yaml", "title: Course\n");
    write_file("course/exercises/x/exercise.yaml", format("title: X\n%s", spec));
    if (program)
        write_file("course/exercises/x/p.c", program);
}

json_t *check_sheet_in(const char *course, const char *id, const char *answers, const char *options)
{
    write_file(format("work/%s/answers.txt", id), answers);
    Outcome outcome =
        run("stackgrade check work --course '%s' -e %s --format json %s", course, id, options);
    ck_assert_msg(outcome.status <= 1, "status %d: %s%s", outcome.status, outcome.err, outcome.out);
    return json_at(parse_json(outcome.out), "exercises.0");
}

json_t *check_sheet(const char *answers, const char *options)
{
    return check_sheet_in("course", "x", answers, options);
}
