#include "cli/command.h"
#include "report/course_text.h"

static gboolean add_exercise(Terminal *out, Exercise *exercise, const char *student, GError **error)
{
    if (exercise->kind->statement && !exercise_prepare(exercise, error))
        return FALSE;
    g_autofree char *statement = exercise_statement(exercise, student, error);
    if (statement)
        course_text_exercise(out, exercise, statement);
    return statement != NULL;
}

static int run(const Invocation *given, GError **error)
{
    g_autoptr(Enrolment) enrolment = enrolment_find(".", error);
    if (!enrolment)
        return 0;
    const char *id = given->arguments[0];
    Invocation invocation = invocation_enrolled(given, enrolment);
    invocation.exercises = id ? given->arguments : NULL;
    g_autoptr(Course) course = invocation_load_course(&invocation, error);
    if (!course)
        return 0;
    g_auto(Terminal) out = invocation_terminal(given);
    if (strcmp(given->format, "ids") == 0)
        course_text_ids(&out, course);
    else if (!id)
        course_text_list(&out, course);
    else if (!add_exercise(&out, course_find(course, id), invocation.student, error))
        return 0;
    invocation_write(given, out.text->str, error);
    return 0;
}

const Command show_command = {
    .name = "show",
    .arguments = "[ID]",
    .most_arguments = 1,
    .summary = "List the exercises, or print one as you get it",
    .common = OPTION_COURSE | OPTION_STUDENT | OPTION_OUTPUT,
    .formats = SPEC_KEYS("text", "ids"),
    .run = run,
};
