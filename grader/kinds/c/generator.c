#include "kinds/c/generator.h"

#include "base/text.h"

enum {
    MOST_RUNS = 5000,
    MOST_LINES = 10000,
    MOST_LINES_IN_ALL = 1000000
};

typedef struct {
    gint64 low, high;
    GStrv choices; /* NULL for an integer */
} Hole;

typedef struct {
    char *texts[MOST_HOLES + 1]; /* before, between and after the holes */
    Hole holes[MOST_HOLES];
    guint hole_count;
} Pattern;

struct Generator {
    guint runs;
    gint64 least_length, most_length;
    const char *first;
    Pattern *patterns;
    guint pattern_count;
};

/* Braces that hold neither ".." nor "|" are plain text, as in a test of brackets. */
static gboolean read_hole(const Spec *spec, const char *inside, Hole *hole)
{
    if (strchr(inside, '|')) {
        hole->choices = g_strsplit(inside, "|", -1);
        hole->high = g_strv_length(hole->choices) - 1;
        return TRUE;
    }
    g_auto(GStrv) ends = g_strsplit(inside, "..", 2);
    if (g_strv_length(ends) < 2)
        return FALSE;
    if (!spec_parse_integer(ends[0], &hole->low) || !spec_parse_integer(ends[1], &hole->high) ||
        hole->low > hole->high)
        spec_fail(spec, "{%s} is not a rising range of whole numbers, such as {1..9}", inside);
    return TRUE;
}

static void read_pattern(const Spec *spec, Pattern *pattern)
{
    const char *start = spec_text(spec, "");
    for (const char *open = start; (open = strchr(open, '{')); open++) {
        gsize length = strcspn(open + 1, "{}");
        g_autofree char *inside = g_strndup(open + 1, length);
        Hole hole = {0};
        if (open[1 + length] != '}' || !read_hole(spec, inside, &hole))
            continue;
        if (pattern->hole_count == MOST_HOLES) {
            spec_fail(spec, "a line may have at most %d random parts", MOST_HOLES);
            g_strfreev(hole.choices);
            break;
        }
        pattern->texts[pattern->hole_count] = g_strndup(start, open - start);
        pattern->holes[pattern->hole_count++] = hole;
        start = open + length + 2;
    }
    pattern->texts[pattern->hole_count] = g_strdup(start);
}

Generator *generator_read(const Spec *spec)
{
    if (!spec)
        return NULL;
    spec_allow(spec, WORDS("runs", "length", "lines", "first"), NULL);
    const Spec *lines = spec_require(spec, "lines");
    Generator *generator = g_new(Generator, 1);
    *generator = (Generator){
        .runs = (guint)spec_integer(spec_get(spec, "runs"), 1, MOST_RUNS, 50),
        .least_length = 1,
        .most_length = 30,
        .first = spec_text(spec_get(spec, "first"), ""),
        .patterns = g_new0(Pattern, spec_length(lines)),
        .pattern_count = spec_length(lines),
    };
    spec_range(spec_get(spec, "length"), 0, MOST_LINES, &generator->least_length,
               &generator->most_length);
    if (generator->most_length * generator->runs > MOST_LINES_IN_ALL)
        spec_fail(spec, "runs times length may be at most %d", MOST_LINES_IN_ALL);
    if (lines && generator->pattern_count == 0)
        spec_fail(lines, "\"lines\" is empty; list the lines to draw from");
    for (guint i = 0; i < generator->pattern_count; i++)
        read_pattern(spec_item(lines, i), &generator->patterns[i]);
    return generator;
}

void generator_free(Generator *generator)
{
    if (!generator)
        return;
    for (guint i = 0; i < generator->pattern_count; i++) {
        Pattern *pattern = &generator->patterns[i];
        for (guint hole = 0; hole < pattern->hole_count; hole++) {
            g_free(pattern->texts[hole]);
            g_strfreev(pattern->holes[hole].choices);
        }
        g_free(pattern->texts[pattern->hole_count]);
    }
    g_free(generator->patterns);
    g_free(generator);
}

guint generator_runs(const Generator *generator)
{
    return generator->runs;
}

GArray *generator_draw(const Generator *generator, Random *random)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(DrawnLine));
    for (gint64 left = random_between(random, generator->least_length, generator->most_length);
         left > 0; left--) {
        DrawnLine line = {(guint)random_between(random, 0, generator->pattern_count - 1)};
        const Pattern *pattern = &generator->patterns[line.pattern];
        for (guint i = 0; i < pattern->hole_count; i++)
            line.values[i] = random_between(random, pattern->holes[i].low, pattern->holes[i].high);
        g_array_append_val(lines, line);
    }
    return lines;
}

GString *generator_write(const Generator *generator, const GArray *lines)
{
    GString *text = g_string_new(generator->first);
    for (guint i = 0; i < lines->len; i++) {
        const DrawnLine *line = &g_array_index(lines, DrawnLine, i);
        const Pattern *pattern = &generator->patterns[line->pattern];
        for (guint hole = 0; hole < pattern->hole_count; hole++) {
            g_string_append(text, pattern->texts[hole]);
            if (pattern->holes[hole].choices)
                g_string_append(text, pattern->holes[hole].choices[line->values[hole]]);
            else
                g_string_append_printf(text, "%" G_GINT64_FORMAT, line->values[hole]);
        }
        g_string_append(text, pattern->texts[pattern->hole_count]);
        g_string_append_c(text, '\n');
    }
    return text;
}

guint generator_hole_count(const Generator *generator, const DrawnLine *line)
{
    return generator->patterns[line->pattern].hole_count;
}

gint64 generator_plainest(const Generator *generator, const DrawnLine *line, guint hole)
{
    const Hole *range = &generator->patterns[line->pattern].holes[hole];
    return CLAMP(0, range->low, range->high);
}
