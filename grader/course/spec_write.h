/* Writes a spec's tree as YAML again. Comments are gone, and aliases are written out. */
#pragma once

#include "course/spec.h"

/* `left_out` is a set of nodes to omit, each a list's item or a map's key. The caller frees the
 * text. */
char *spec_write(const Spec *root, GHashTable *left_out);
