#include "cli/publish.h"
#include "gradebook/adjustments.h"
#include "gradebook/shard.h"

static char *out;

static int run_merge(const Invocation *invocation, GError **error)
{
    publish_catch_interrupts();
    if (!out || !*out)
        return error_set(error, ERROR_INPUT, "name a folder for the whole class with --out DIR");
    g_autofree char *target = g_canonicalize_filename(out, NULL);
    for (GStrv folder = invocation->arguments; *folder; folder++) {
        g_autofree char *source = g_canonicalize_filename(*folder, NULL);
        if (g_str_equal(source, target))
            return error_set(
                error, ERROR_INPUT,
                "%s is the --out folder; what it holds is kept, so leave it out of the list",
                *folder);
    }
    if (!shards_check((const char *const *)invocation->arguments, error))
        return ERROR_HOST;
    g_autoptr(Gradebook) book = gradebook_open_to_write(out, error);
    if (!book || !publish_take_turn(book, TURN_COLLECT, error) ||
        !publish_take_turn(book, TURN_GRADE, error))
        return ERROR_HOST;
    for (GStrv folder = invocation->arguments; *folder; folder++)
        if (!shard_merge(book, *folder, error))
            return ERROR_HOST;
    if (!adjustments_start(out, error))
        return ERROR_HOST;
    g_autoptr(ClassGrades) grades = publish_grades(out, invocation, error);
    return grades ? publish_exit_status(grades, &(HeldChoice){0}) : ERROR_HOST;
}

const Command merge_command = {
    .name = "merge",
    .arguments = "DIR... --out DIR",
    .least_arguments = 1,
    .most_arguments = G_MAXUINT,
    .summary = "Join the shards of a class into one gradebook, with its reports",
    .options = (const GOptionEntry[]){{"out", 0, 0, G_OPTION_ARG_FILENAME, &out,
                                       "The folder for the whole class", "DIR"},
                                      {0}},
    .run = run_merge,
};
