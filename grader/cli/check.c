#include "engine/check.h"
#include "cli/command.h"
#include "report/result_formats.h"

static gboolean show_hidden;

static int exit_status(const SubmissionResult *result)
{
    if (!submission_result_is_graded(result))
        return ERROR_HOST;
    for (guint i = 0; i < result->exercises->len; i++)
        if (exercise_result_verdict(result->exercises->pdata[i]) != VERDICT_PASSED)
            return EXIT_FAULTS;
    return 0;
}

static int run(const Invocation *invocation, GError **error)
{
    g_autoptr(Course) course = invocation_load_course(invocation, error);
    if (!course)
        return 0;
    const char *location = invocation->arguments[0] ? invocation->arguments[0] : ".";
    g_autoptr(Submission) submission = submission_open(location, invocation->revision, error);
    if (!submission)
        return 0;
    CheckRequest request = {course, submission, invocation->student, invocation->jobs};
    g_autoptr(SubmissionResult) result = check_submission(&request, error);
    if (!result)
        return 0;
    if (!show_hidden)
        submission_result_redact(result);
    g_auto(Terminal) out = invocation_terminal(invocation);
    result_format_write(invocation->format, &out, result);
    invocation_write(invocation, out.text->str, error);
    return exit_status(result);
}

const Command check_command = {
    .name = "check",
    .arguments = "[SUBMISSION]",
    .most_arguments = 1,
    .summary = "Grade a folder, a git URL or an archive",
    .common = OPTION_COURSE | OPTION_EXERCISE | OPTION_STUDENT | OPTION_REVISION | OPTION_OUTPUT |
              OPTION_JOBS,
    .formats = result_format_names,
    .options =
        (const GOptionEntry[]){
            {"show-hidden", 0, 0, G_OPTION_ARG_NONE, &show_hidden,
             "Show why hidden tests failed (needs the whole course)"},
            {0},
        },
    .run = run,
};
