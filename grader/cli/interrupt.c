/* Nothing needs putting away: results are stored whole as they come, workers die with their parent,
 * and a janitor removes the scratch folders. */
#include "cli/interrupt.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

static pid_t main_process;
static char message[200];

static void stop(int number G_GNUC_UNUSED)
{
    if (getpid() == main_process)
        (void)!write(STDERR_FILENO, message, strlen(message));
    _exit(ERROR_HOST);
}

void interrupt_catch(const char *advice)
{
    main_process = getpid();
    g_snprintf(message, sizeof message, "\nstackgrade: interrupted.%s\n", advice);
    if (signal(SIGINT, stop) == SIG_IGN)
        (void)signal(SIGINT, SIG_IGN);
    (void)signal(SIGTERM, stop);
}
