#include "kinds/c/shrink.h"

enum {
    /* Up to this length, lines are also dropped two at a time, as a push with its pop. */
    MOST_LINES_FOR_PAIRS = 12
};

typedef struct {
    const Generator *generator;
    GArray *lines;
    ShrinkTry try;
    gpointer data;
    gboolean stopped, improved;
} Shrinker;

/* Takes the candidate, and keeps it as the input if it still fails. */
static gboolean offer(Shrinker *shrinker, GArray *candidate)
{
    ShrinkAnswer answer =
        shrinker->stopped ? SHRINK_STOP : shrinker->try(candidate, shrinker->data);
    shrinker->stopped = answer == SHRINK_STOP;
    if (answer == SHRINK_FAILS_ALIKE) {
        g_array_set_size(shrinker->lines, 0);
        g_array_append_vals(shrinker->lines, candidate->data, candidate->len);
        shrinker->improved = TRUE;
    }
    g_array_unref(candidate);
    return answer == SHRINK_FAILS_ALIKE;
}

static GArray *without(GArray *lines, guint start, guint count)
{
    return g_array_remove_range(g_array_copy(lines), start, count);
}

/* From the end, since what follows a failure rarely matters. */
static void drop_runs_of_lines(Shrinker *shrinker)
{
    GArray *lines = shrinker->lines;
    for (guint size = (lines->len + 1) / 2; size > 0; size /= 2)
        for (guint end = lines->len; end >= size && !shrinker->stopped; end -= size)
            if (size < lines->len)
                offer(shrinker, without(lines, end - size, size));
}

static void drop_pairs(Shrinker *shrinker)
{
    GArray *lines = shrinker->lines;
    if (lines->len < 3 || lines->len > MOST_LINES_FOR_PAIRS)
        return;
    for (guint second = lines->len - 1; second > 0; second--)
        for (guint first = 0; first < second; first++)
            if (offer(shrinker, g_array_remove_index(without(lines, second, 1), first)))
                return;
}

static gboolean offer_value(Shrinker *shrinker, guint line, guint hole, gint64 value)
{
    GArray *candidate = g_array_copy(shrinker->lines);
    g_array_index(candidate, DrawnLine, line).values[hole] = value;
    return offer(shrinker, candidate);
}

/* Bisection finds a boundary, such as the first value that a char cannot hold. */
static void simplify_value(Shrinker *shrinker, guint line, guint hole)
{
    const DrawnLine *drawn = &g_array_index(shrinker->lines, DrawnLine, line);
    gint64 failing = drawn->values[hole];
    gint64 passing = generator_plainest(shrinker->generator, drawn, hole);
    if (failing == passing || offer_value(shrinker, line, hole, passing))
        return;
    gint64 beside = passing + (failing > passing ? 1 : -1);
    if (failing == beside || offer_value(shrinker, line, hole, beside))
        return;
    for (passing = beside; ABS(failing - passing) > 1 && !shrinker->stopped;) {
        gint64 middle = passing + (failing - passing) / 2;
        *(offer_value(shrinker, line, hole, middle) ? &failing : &passing) = middle;
    }
}

static void simplify_values(Shrinker *shrinker)
{
    for (guint line = 0; line < shrinker->lines->len && !shrinker->stopped; line++) {
        guint holes = generator_hole_count(shrinker->generator,
                                           &g_array_index(shrinker->lines, DrawnLine, line));
        for (guint hole = 0; hole < holes; hole++)
            simplify_value(shrinker, line, hole);
    }
}

void shrink(const Generator *generator, GArray *lines, ShrinkTry try, gpointer data)
{
    static void (*const passes[])(Shrinker *) = {drop_runs_of_lines, drop_pairs, simplify_values};
    Shrinker shrinker = {generator, lines, try, data, FALSE, FALSE};
    /* A later pass gets its turn only when those before it have nothing more to give. */
    for (gsize pass = 0; pass < G_N_ELEMENTS(passes) && !shrinker.stopped;) {
        shrinker.improved = FALSE;
        passes[pass](&shrinker);
        pass = shrinker.improved ? 0 : pass + 1;
    }
}
