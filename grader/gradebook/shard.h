/* A class split among machines, and put together again. */
#pragma once

#include "gradebook/gradebook.h"

typedef struct {
    guint index, count; /* from 1; the whole class is 1 of 1 */
} Shard;

/* "I/N", or NULL for the whole class. */
gboolean shard_parse(const char *text, Shard *shard, GError **error);
/* It follows from the name alone, so a roster that grows moves nobody away from their history. */
gboolean shard_holds(Shard shard, const char *owner);
/* Marks a new gradebook as this shard's. An ERROR_INPUT when it is another's. */
gboolean shard_claim(Gradebook *book, Shard shard, GError **error);

/* Checks that the gradebooks in `folders` are sound, of one course as it stood at one time, and
 * that none of a set of shards is left out. */
gboolean shards_check(const char *const *folders, GError **error);
/* Adds all that the gradebook in `folder` holds. Doing so twice changes nothing. */
gboolean shard_merge(Gradebook *book, const char *folder, GError **error);
