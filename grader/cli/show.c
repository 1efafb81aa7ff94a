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

static int run(const Invocation *invocation, GError **error)
{
    const char *id = invocation->arguments[0];
    Invocation narrowed = *invocation;
    narrowed.exercises = id ? invocation->arguments : NULL;
    g_autoptr(Course) course = invocation_load_course(&narrowed, error);
    if (!course)
        return 0;
    g_auto(Terminal) out = invocation_terminal(invocation);
    if (!id)
        course_text_list(&out, course);
    else if (!add_exercise(&out, course_find(course, id), invocation->student, error))
        return 0;
    invocation_write(invocation, out.text->str, error);
    return 0;
}

const Command show_command = {
    .name = "show",
    .arguments = "[ID]",
    .most_arguments = 1,
    .summary = "List the exercises, or print one as you get it",
    .common = OPTION_COURSE | OPTION_STUDENT | OPTION_OUTPUT,
    .run = run,
};
