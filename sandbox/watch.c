/* The supervisor. It looks at the child every tick and judges it by what it used, never by the
 * clock, so that a loaded machine changes no outcome. */
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "sandbox/internal.h"

enum {
    TICK_MILLISECONDS = 10,
    /* What a warned program may still use, of CPU and of sleep, to say where it was. */
    GRACE_MILLISECONDS = 300,
    /* Ticks without an end, for each millisecond allowed, before the host is held to be stuck. */
    PATIENCE = 20
};

typedef struct {
    gint64 cpu_milliseconds, sleep_milliseconds, resident_bytes;
} Usage;

static void measure(pid_t pid, Usage *usage)
{
    clockid_t clock;
    struct timespec used;
    gint64 before = usage->cpu_milliseconds;
    if (clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
        usage->cpu_milliseconds = used.tv_sec * 1000 + used.tv_nsec / 1000000;
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", (int)pid);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !strrchr(text, ')'))
        return;
    enum {
        STATE = 1,
        RESIDENT_PAGES = 22
    };
    g_auto(GStrv) fields = g_strsplit(strrchr(text, ')'), " ", RESIDENT_PAGES + 2);
    if (g_strv_length(fields) <= RESIDENT_PAGES)
        return;
    usage->resident_bytes = g_ascii_strtoll(fields[RESIDENT_PAGES], NULL, 10) * getpagesize();
    if (*fields[STATE] == 'S')
        usage->sleep_milliseconds += MAX(0, TICK_MILLISECONDS - (usage->cpu_milliseconds - before));
}

static SandboxExcess excess_of(const Usage *usage, const SandboxLimits *limits)
{
    if (usage->resident_bytes > limits->resident_bytes)
        return SANDBOX_OUT_OF_MEMORY;
    if (usage->cpu_milliseconds > limits->cpu_milliseconds)
        return SANDBOX_OUT_OF_CPU;
    return usage->sleep_milliseconds > limits->sleep_milliseconds ? SANDBOX_SLEPT
                                                                  : SANDBOX_WITHIN_LIMITS;
}

typedef struct {
    pid_t pid;
    SandboxLimits limits; /* raised by the grace, once it has been warned */
    Usage usage;
    SandboxExcess excess;
    gint64 ticks_left;
} Watch;

static void tick(Watch *watch)
{
    measure(watch->pid, &watch->usage);
    SandboxExcess excess = excess_of(&watch->usage, &watch->limits);
    if (excess == SANDBOX_WITHIN_LIMITS && --watch->ticks_left > 0)
        return;
    gboolean warn = excess && !watch->excess && watch->limits.warning_signal;
    kill(watch->pid, warn ? watch->limits.warning_signal : SIGKILL);
    if (!watch->excess)
        watch->excess = excess;
    watch->limits.cpu_milliseconds = watch->usage.cpu_milliseconds + GRACE_MILLISECONDS;
    watch->limits.sleep_milliseconds = watch->usage.sleep_milliseconds + GRACE_MILLISECONDS;
    watch->limits.resident_bytes = MAX(watch->limits.resident_bytes, watch->usage.resident_bytes);
    watch->limits.resident_bytes += watch->limits.resident_bytes / 2;
}

static pid_t await_end(Watch *watch, int *status, struct rusage *used)
{
    sigset_t child_ended, before;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, &before);
    pid_t ended;
    while ((ended = wait4(watch->pid, status, WNOHANG, used)) == 0)
        if (sigtimedwait(&child_ended, NULL, &(struct timespec){0, TICK_MILLISECONDS * 1000000L}) <
            0)
            tick(watch);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ended;
}

gboolean sandbox_watch(pid_t pid, const SandboxLimits *limits, SandboxOutcome *outcome,
                       GError **error)
{
    Watch watch = {.pid = pid,
                   .limits = *limits,
                   .ticks_left =
                       PATIENCE * (limits->cpu_milliseconds + limits->sleep_milliseconds)};
    int status;
    struct rusage used;
    if (await_end(&watch, &status, &used) < 0)
        return sandbox_fail(error, "lost the confined process", errno);
    struct timeval cpu;
    timeradd(&used.ru_utime, &used.ru_stime, &cpu);
    Usage total = {cpu.tv_sec * 1000 + cpu.tv_usec / 1000, 0, used.ru_maxrss * 1024};
    *outcome = (SandboxOutcome){
        .excess = watch.excess ? watch.excess : excess_of(&total, limits),
        .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
        .exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
        .peak_resident_bytes = total.resident_bytes,
    };
    if (outcome->signal == SIGKILL && !outcome->excess)
        return sandbox_fail(error,
                            watch.ticks_left > 0
                                ? "the process was killed from outside; is the host out of memory?"
                                : "the host is too busy to run the process",
                            0);
    return TRUE;
}
