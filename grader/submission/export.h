/* Writes a tree onto the disk. */
#pragma once

#include "submission/tree.h"

/* Writes only under `folder`, which it makes. A link becomes one that leads nowhere, and a file of
 * which an archive kept only the size becomes a hole of that size. */
gboolean export_tree(Tree *tree, const char *folder, guint most_entries, GError **error);
