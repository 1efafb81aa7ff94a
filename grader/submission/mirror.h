/* Collects a class's work into a folder of bare repositories, one for each location.
 *
 * Several processes may collect at once, even the same location. Both calls fail only with an
 * ERROR_HOST, which leaves that student ungraded: a server does not say whether a repository is
 * absent or our token is wrong. What is surely the student's fault, such as an empty repository,
 * comes later, as submission_find's ERROR_SUBMISSION. */
#pragma once

#include "submission/fetch.h"
#include "submission/roster.h"
#include "submission/submission.h"

/* Fetches what is new and opens it at `revision`, or at the default branch for NULL. That commit
 * is kept in `mirrors` through any force-push. A local repository is opened at its last commit; a
 * plain folder, an archive or an upload is opened as it is, and has no commit. */
Submission *mirror_collect(const char *mirrors, const RosterEntry *entry, const char *revision,
                           const FetchLimits *limits, GError **error);

/* Opens a commit that was collected before, with no network. */
Submission *mirror_open(const char *mirrors, const char *location, const char *commit,
                        GError **error);
