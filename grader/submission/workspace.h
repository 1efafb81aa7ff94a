/* The student's own folder: making it a repository, and what in it has not been handed in. */
#pragma once

#include "submission/submission.h"

typedef enum {
    WORK_SAVED,       /* pushed; or there is no repository, or no remote to push to */
    WORK_UNTRACKED,   /* git does not know the file */
    WORK_UNCOMMITTED, /* it differs from the last commit in more than its line ends */
    WORK_UNPUSHED,    /* the remote's default branch, as last seen, has other content */
} WorkState;

/* What git holds of a submission, which must outlive it. */
typedef struct Workspace Workspace;
Workspace *workspace_open(const Submission *submission);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/* For a file that submission_find gave. Always WORK_SAVED unless it is a working folder. */
WorkState workspace_state(Workspace *workspace, const File *file);

/* Makes `folder` a repository on the branch main, and commits what it holds and does not ignore.
 * A folder that is already a repository's top is left as it is. */
gboolean workspace_create(const char *folder, const char *message, GError **error);

/* Writes the ordinary files of a git URL's default branch, or of an archive, under `folder`, which
 * it makes. Links lead nowhere. An archive's single top folder stays. */
gboolean workspace_download(const char *location, const char *folder, GError **error);
