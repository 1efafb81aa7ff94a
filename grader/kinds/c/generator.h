/* Random inputs from a test's `generate`, kept as the choices that made them, so that a smaller
 * input is still one that the test could have drawn. */
#pragma once

#include "base/random.h"
#include "kinds/c/model.h"

enum {
    MOST_HOLES = 16
};

typedef struct {
    guint pattern;
    gint64 values[MOST_HOLES]; /* for each hole: its integer, or the index of its choice */
} DrawnLine;

/* NULL for no spec. Reports through spec_fail. */
Generator *generator_read(const Spec *spec);
void generator_free(Generator *generator);

guint generator_runs(const Generator *generator);

/* A new array of DrawnLine. */
GArray *generator_draw(const Generator *generator, Random *random);
/* The caller frees the text. */
GString *generator_write(const Generator *generator, const GArray *lines);

guint generator_hole_count(const Generator *generator, const DrawnLine *line);
/* The value that a reader would find plainest there: nearest to 0, or the first choice. */
gint64 generator_plainest(const Generator *generator, const DrawnLine *line, guint hole);
