/* What is costly to make, kept by content key in a folder that only this user can open:
 * $STACKGRADE_CACHE, or stackgrade/ in the user's cache folder. The cache never fails: a damaged
 * entry is a miss, and an entry that cannot be written is made again next time. */
#pragma once

#include "base/json.h"

const char *cache_folder(void);

/* NULL on a miss. The caller owns the result. */
GBytes *cache_get(const char *key);
json_t *cache_get_json(const char *key);
void cache_put(const char *key, GBytes *value);
void cache_put_json(const char *key, const json_t *value);

/* Waits until no other process is making `key`. Look again, make the entry, then close the
 * descriptor, which is -1 where there is no cache. */
int cache_lock(const char *key);
