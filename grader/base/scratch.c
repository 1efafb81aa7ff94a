/* All of a process's scratch folders, and its workers', lie under one root. A janitor process
 * waits on a pipe that they hold open, and removes the root when the last of them is gone. */
#include "base/scratch.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

static char *root;
static pid_t owner;

static void remove_root(void)
{
    if (getpid() == owner)
        disk_remove(root);
}

static G_NORETURN void be_janitor(int lifeline)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    setsid();
    dup2(lifeline, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    char nothing;
    while (read(STDIN_FILENO, &nothing, 1) > 0)
        continue;
    disk_remove(root);
    _exit(0);
}

static gboolean make_root(GError **error)
{
    g_autofree char *made = g_dir_make_tmp("stackgrade-XXXXXX", error);
    if (!made)
        return FALSE;
    root = g_canonicalize_filename(made, NULL);
    owner = getpid();
    atexit(remove_root);
    int lifeline[2];
    pid_t janitor = pipe2(lifeline, O_CLOEXEC) == 0 ? fork() : -1;
    if (janitor < 0)
        return error_from_errno(error, "cannot start a process");
    if (janitor == 0)
        be_janitor(lifeline[0]);
    close(lifeline[0]);
    /* The sandbox's user must reach its own work folder, but can list nothing. */
    return chmod(root, 0711) == 0 || error_from_errno(error, "cannot set up %s", root);
}

Scratch *scratch_new(GError **error)
{
    if (!root && !make_root(error))
        return NULL;
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *path = g_strdup_printf("%s/%d-%.13s", root, (int)getpid(), name);
    if (mkdir(path, 0700) != 0) {
        error_from_errno(error, "cannot make the folder %s", path);
        return NULL;
    }
    return g_steal_pointer(&path);
}

void scratch_free(Scratch *folder)
{
    if (folder)
        disk_remove(folder);
    g_free(folder);
}
