/* Walks a commit's first parents, once however many deadlines are asked about. */
#include "submission/limits.h"
#include "submission/opened.h"

typedef struct {
    git_oid id;
    gint64 time;
    gsize bytes; /* of it and all that are newer */
} Ancestor;

static gboolean add_ancestor(Submission *submission)
{
    GArray *ancestors = submission->ancestors;
    const git_oid *id = &submission->next_ancestor;
    gsize bytes =
        ancestors->len > 0 ? g_array_index(ancestors, Ancestor, ancestors->len - 1).bytes : 0;
    g_autoptr(git_commit) commit = NULL;
    if (git_oid_is_zero(id) || ancestors->len == LIMIT_HISTORY_COMMITS ||
        bytes > LIMIT_HISTORY_BYTES || repository_is_oversized(submission->repository, id) ||
        git_commit_lookup(&commit, submission->repository, id) != 0)
        return FALSE;
    bytes += strlen(git_commit_raw_header(commit)) + strlen(git_commit_message_raw(commit));
    Ancestor ancestor = {*id, git_commit_time(commit), bytes};
    g_array_append_val(ancestors, ancestor);
    const git_oid *parent = git_commit_parent_id(commit, 0);
    submission->next_ancestor = parent ? *parent : (git_oid){0};
    return TRUE;
}

char *submission_commit_before(Submission *submission, gint64 time)
{
    if (!submission->commit)
        return NULL;
    if (!submission->ancestors) {
        submission->ancestors = g_array_new(FALSE, FALSE, sizeof(Ancestor));
        submission->next_ancestor = *git_commit_id(submission->commit);
    }
    for (guint i = 0; i < submission->ancestors->len || add_ancestor(submission); i++) {
        const Ancestor *ancestor = &g_array_index(submission->ancestors, Ancestor, i);
        if (ancestor->time <= time)
            return g_strdup(git_oid_tostr_s(&ancestor->id));
    }
    return NULL;
}
