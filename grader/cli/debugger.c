#include "cli/debugger.h"

#include <signal.h>

#include "base/scratch.h"

/* Unlike SIG_IGN, a handler is not inherited: Ctrl+C still reaches the debugger. */
static void stay(int signal_number G_GNUC_UNUSED)
{
}

gboolean debugger_open(const CheckRequest *request, const TestChoice *choice, GError **error)
{
    g_autoptr(Scratch) folder = scratch_new(error);
    g_auto(GStrv) command = folder ? check_debug(request, choice, folder, error) : NULL;
    if (!command)
        return FALSE;
    (void)signal(SIGINT, stay);
    return g_spawn_sync(folder, command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN,
                        NULL, NULL, NULL, NULL, NULL, NULL) ||
           error_set(error, ERROR_HOST, "cannot start %s; install it with `sudo apt install %s`",
                     command[0], command[0]);
}
