#include "support/work.h"

#include "support/support.h"

const char *const work_exercises[] = {"countdown", "linked-stack", NULL};

const char *work_in(Submission *submission, GError *error)
{
    const char *const names[] = {"licz.c", NULL};
    g_autoptr(FileSet) files =
        submission ? submission_find(submission, "countdown", names, work_exercises, &error) : NULL;
    submission_free(submission);
    if (files)
        return format("%s: %s", fileset_at(files, 0)->path, fileset_at(files, 0)->text);
    keep(error);
    return format("%d %s", error_code(error), error->message);
}

const char *work_at(const char *location, const char *revision)
{
    GError *error = NULL;
    Submission *submission = submission_open(location, revision, &error);
    return work_in(submission, error);
}

const char *work_collected(const RosterEntry *entry, FetchLimits limits)
{
    GError *error = NULL;
    Submission *submission = mirror_collect("mirrors", entry, NULL, &limits, &error);
    return work_in(submission, error);
}

const char *commit_work(const char *folder, const char *text)
{
    write_file(format("%s/countdown/licz.c", folder), text);
    commit_all(folder);
    return format("%.40s", must_run("git -C '%s' rev-parse HEAD", folder));
}
