/* What `batch` and `collect` share: their options, and collecting. */
#pragma once

#include "cli/command.h"
#include "gradebook/gradebook.h"

/* Those of `batch` and `collect`. */
extern const GOptionEntry class_run_options[];
#define CLASS_RUN_COMMON                                                                           \
    (OPTION_COURSE | OPTION_EXERCISE | OPTION_STUDENT | OPTION_REVISION | OPTION_JOBS)

/* Owns its members. */
typedef struct {
    Course *course;
    Gradebook *book;
    char *owner;     /* whom --student chose, or NULL */
    GStrv exercises; /* those that -e and --assignment chose, or NULL */
    guint failures;
    GError *slip; /* of the TA's, told only after the collection, which cannot be made up later */
} ClassRun;
void class_run_clear(ClassRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClassRun, class_run_clear)

/* Collects the source that the command line names into its --out. */
gboolean class_run_collect(ClassRun *run, const char *command, const Invocation *invocation,
                           GError **error);
