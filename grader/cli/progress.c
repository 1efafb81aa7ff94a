#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 30,
    TERMINAL_PAUSE = G_USEC_PER_SEC / 10,
    LOG_PAUSE = 10 * G_USEC_PER_SEC
};

static gint64 started, shown;
static gboolean on_screen;

void progress_clear(void)
{
    if (on_screen)
        (void)fputs("\r\033[K", stderr);
    on_screen = FALSE;
}

void progress_show(const char *stage, guint done, guint total)
{
    gint64 now = g_get_monotonic_time();
    if (done == 0)
        started = shown = now;
    if (done == total)
        progress_clear();
    gboolean terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    if (done == total || now - shown < (terminal ? TERMINAL_PAUSE : LOG_PAUSE))
        return;
    shown = now;
    g_autofree char *bar = g_strnfill((gsize)BAR_WIDTH * done / total, '#');
    int left = (int)((now - started) * (total - done) / done / G_USEC_PER_SEC) + 1;
    (void)fprintf(stderr, "%s%s [%-*s] %u/%u, %d:%02d left%s", terminal ? "\r" : "", stage,
                  BAR_WIDTH, bar, done, total, left / 60, left % 60, terminal ? "\033[K" : "\n");
    on_screen = terminal;
}
