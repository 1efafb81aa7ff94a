#include "report/export/export.h"
#include "cli/command.h"

static GStrv assignments;

static const GOptionEntry options[] = {
    {"assignment", 'a', 0, G_OPTION_ARG_FILENAME_ARRAY, &assignments,
     "Only this assignment; may be repeated", "ID"},
    {0},
};

static int run(const Invocation *invocation, GError **error)
{
    gboolean to_folder = export_needs_folder(invocation->format);
    if (to_folder && !invocation->output)
        return error_set(error, ERROR_INPUT, "--format %s writes a folder; name it with -o",
                         invocation->format);
    g_autoptr(ClassGrades) grades = grades_load(invocation->arguments[0], error);
    if (!grades)
        return 0;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    Export export = {grades, (const char *const *)assignments, text, invocation->output, warnings};
    if (!export_write(invocation->format, &export, error) ||
        (!to_folder && !invocation_write(invocation, text->str, error)))
        return 0;
    for (guint i = 0; i < warnings->len; i++)
        cli_say("Note: %s.", (const char *)warnings->pdata[i]);
    return 0;
}

const Command export_command = {
    .name = "export",
    .arguments = "DIR",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary =
        "Write a class's grades for a spreadsheet or an LMS, or its files for JPlag or Dolos",
    .common = OPTION_OUTPUT,
    .formats = export_format_names,
    .options = options,
    .run = run,
};
