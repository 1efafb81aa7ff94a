/* A student's work, wherever it is kept, as named files in memory.
 *
 * An ERROR_SUBMISSION is the student's to mend, and becomes the verdict `missing`. An ERROR_HOST,
 * such as a failed fetch, is never a score. An ERROR_INPUT is a wrong location or revision. */
#pragma once

#include "base/error.h"
#include "base/fileset.h"

typedef struct Submission Submission;

/* `location` is a folder, with its uncommitted edits unless there is a `revision`; a bare
 * repository; a git URL; or an archive. `revision` may be NULL. This never fails with an
 * ERROR_SUBMISSION: an empty repository or a damaged archive opens, and submission_find says why
 * it gives no file. */
Submission *submission_open(const char *location, const char *revision, GError **error);
/* The files in a folder, without a look at any repository. */
Submission *submission_open_files(const char *folder);
void submission_free(Submission *submission);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Submission, submission_free)

/* NULL where there is none. For a working folder, the commit that its edits rest on. */
const char *submission_commit(const Submission *submission);
/* That commit's date in Unix seconds, which its author can set at will; or 0. */
gint64 submission_commit_time(const Submission *submission);
/* The newest of that commit and its first parents that is dated no later than `time`, or NULL. The
 * caller frees it. */
char *submission_commit_before(Submission *submission, gint64 time);
/* Whether it is a folder as it stands on this machine. */
gboolean submission_is_working_folder(const Submission *submission);

/* Finds and reads each of `names` for one exercise, in that order, and never takes a file from the
 * folder of another of `all_exercise_ids`. The lists end with NULL. The caller owns the set. */
FileSet *submission_find(Submission *submission, const char *exercise_id, const char *const *names,
                         const char *const *all_exercise_ids, GError **error);

/* For a found file that is still the starter: a sentence that says where a changed copy lies, in
 * another folder or on another branch. NULL when there is none. The caller frees it. */
char *submission_other_copy(Submission *submission, const char *exercise_id, const File *file,
                            const char *const *all_exercise_ids);
