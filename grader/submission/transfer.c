#include "submission/transfer.h"

#include <sys/mman.h>

#include "base/disk.h"
#include "base/text.h"
#include "submission/credentials.h"
#include "submission/ssh.h"

typedef struct {
    Credentials credentials;
    guint64 most_bytes;
    TransferReport *report;
} Transfer;

static int give_up(Transfer *transfer, const char *reason)
{
    g_strlcpy(transfer->report->reason, reason, sizeof transfer->report->reason);
    return GIT_EUSER;
}

static int on_challenge(git_credential **credential, const char *url G_GNUC_UNUSED,
                        const char *user G_GNUC_UNUSED, unsigned int allowed, void *data)
{
    Transfer *transfer = data;
    transfer->report->progress++;
    if ((allowed & GIT_CREDENTIAL_USERPASS_PLAINTEXT) &&
        credentials_next(&transfer->credentials, credential))
        return 0;
    g_autofree char *advice = credentials_advice(&transfer->credentials);
    return give_up(transfer, advice);
}

static int on_remark(const char *text G_GNUC_UNUSED, int length G_GNUC_UNUSED, void *data)
{
    ((Transfer *)data)->report->progress++;
    return 0;
}

static int on_progress(const git_indexer_progress *progress, void *data)
{
    Transfer *transfer = data;
    transfer->report->progress++;
    if (progress->received_bytes <= transfer->most_bytes)
        return 0;
    g_autofree char *limit = text_size(transfer->most_bytes);
    g_autofree char *reason = g_strdup_printf(
        "the repository is larger than the limit of %s, which --fetch-limit raises", limit);
    return give_up(transfer, reason);
}

static git_fetch_options options_for(Transfer *transfer)
{
    const char *url = transfer->credentials.url;
    git_fetch_options options = GIT_FETCH_OPTIONS_INIT;
    options.callbacks.payload = transfer;
    options.callbacks.credentials = on_challenge;
    options.callbacks.sideband_progress = on_remark;
    options.callbacks.transfer_progress = on_progress;
    options.callbacks.transport = ssh_is_url(url) ? ssh_transport : NULL;
    options.download_tags = GIT_REMOTE_DOWNLOAD_TAGS_NONE;
    options.proxy_opts.type = credentials_is_loopback(url) ? GIT_PROXY_NONE : GIT_PROXY_AUTO;
#if LIBGIT2_SINCE(4)
    /* This refuses other hosts, to which the token would go along, as older versions always do. */
    options.follow_redirects = GIT_REMOTE_REDIRECT_NONE;
#endif
    return options;
}

/* Where the server names no default branch, repository_default_commit chooses. */
static gboolean follow_default_branch(git_remote *remote)
{
    g_auto(git_buf) branch = {0};
    gboolean named = git_remote_default_branch(&branch, remote) == 0;
    g_autoptr(git_reference) head = NULL;
    return git_reference_symbolic_create(&head, git_remote_owner(remote), "HEAD",
                                         named ? branch.ptr : "refs/heads/main", TRUE, NULL) == 0;
}

/* git_remote_fetch prunes last, and so fails for ever once a branch `a` has given way to `a/b`. */
static gboolean fetch(git_remote *remote, Transfer *transfer)
{
    char *wanted[] = {"+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"};
    git_strarray refspecs = {wanted, G_N_ELEMENTS(wanted)};
    git_fetch_options options = options_for(transfer);
    return git_remote_download(remote, &refspecs, &options) == 0 &&
           git_remote_prune(remote, &options.callbacks) == 0 &&
           git_remote_update_tips(remote, &options.callbacks, 0, options.download_tags, NULL) ==
               0 &&
           follow_default_branch(remote);
}

static void explain(Transfer *transfer, const char *complaint)
{
    static const struct {
        const char *pattern, *advice;
        gboolean may_pass;
    } causes[] = {
        {"Host key verification failed",
         "its host key is unknown or has changed; connect once with ssh, and check the key"},
        {"Permission denied \\(", "the server accepts none of your SSH keys"},
        {"ssh: (command )?not found", "install openssh-client"},
        {"status code: 404", "there is no such repository, or your token cannot see it"},
        {"status code: 403", "the server refuses access"},
        {"certificate", "its certificate is not trusted; GIT_SSL_CAINFO names another authority"},
        {"cannot redirect", "it has moved to another host; put the new URL in its place"},
        {"content-type", "this is not a git repository's URL"},
        {"status code: (429|5\\d\\d)", "the server is busy or broken", TRUE},
        {"connect|resolve|early EOF|receiving data|could not read|broken pipe|SSL error|"
         "unexpected EOF|timed out",
         "the network failed", TRUE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(causes); i++) {
        if (!g_regex_match_simple(causes[i].pattern, complaint, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            continue;
        g_autofree char *reason = g_strdup_printf("%s (%s)", causes[i].advice, complaint);
        transfer->report->may_pass = causes[i].may_pass;
        give_up(transfer, reason);
        return;
    }
    give_up(transfer, complaint);
}

/* The last of what ssh wrote, on one line; else libgit2's words. */
static char *last_complaint(int complaints)
{
    char text[300] = "";
    off_t size = lseek(complaints, 0, SEEK_END);
    if (pread(complaints, text, sizeof text - 1, MAX(0, size - (off_t)sizeof text + 1)) <= 0)
        g_strlcpy(text, repository_last_error(), sizeof text);
    return g_strdup(g_strstrip(g_strdelimit(text, "\r\n", ' ')));
}

void transfer_run(const char *path, const char *url, const char *secret, guint64 most_bytes,
                  TransferReport *report)
{
    Transfer transfer = {{url, secret}, most_bytes, report};
    g_auto(Descriptor) complaints = memfd_create("complaints", MFD_CLOEXEC);
    dup2(complaints, STDERR_FILENO);
    repository_start_network(g_str_has_prefix(url, "http") && !ssh_is_url(url));
    g_autoptr(GError) error = NULL;
    g_autoptr(git_repository) repository = repository_open_mirror(path, &error);
    if (!repository) {
        give_up(&transfer, error->message);
        return;
    }
    /* The user's url.*.insteadOf could turn it into a URL that the token is not meant for. */
    git_remote_create_options options = GIT_REMOTE_CREATE_OPTIONS_INIT;
    options.repository = repository;
    options.flags = GIT_REMOTE_CREATE_SKIP_INSTEADOF;
    g_autoptr(git_remote) remote = NULL;
    report->done =
        git_remote_create_with_opts(&remote, url, &options) == 0 && fetch(remote, &transfer);
    if (report->done || *report->reason)
        return;
    g_autofree char *complaint = last_complaint(complaints);
    explain(&transfer, complaint);
}
