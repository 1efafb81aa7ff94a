/* Tells the ways to name a repository apart. Results are new and the caller's. */
#pragma once

#include <glib.h>

/* https://..., ssh://... or user@host:path; not file://, and not a path that exists. */
gboolean location_is_remote(const char *location);
/* The path that a file:// URL stands for; any other location as it is. */
char *location_path(const char *location);
/* The location without an HTTP URL's "user:password", which goes to *secret, else NULL. */
char *location_split_secret(const char *location, char **secret);

/* Whether two differ in at most a last .git or slash. */
gboolean location_same(const char *a, const char *b);

gboolean location_is_bare_repository(const char *path);
/* The nearest folder at or above the absolute `path` that holds a .git, or NULL. */
char *location_repository_top(const char *path);
