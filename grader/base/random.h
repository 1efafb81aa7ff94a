/* SplitMix64, seeded from text. Students' variants rest on it, so its output never changes. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 state;
} Random;

/* Seeds from a NULL-terminated list of strings. */
Random random_new(const char *first, ...) G_GNUC_NULL_TERMINATED;
guint64 random_next(Random *random);
/* From `low` to `high`, both included. */
gint64 random_between(Random *random, gint64 low, gint64 high);
