/* Writes files as a zip archive. */
#pragma once

#include "base/error.h"
#include "base/fileset.h"

/* Whole or not at all; the same files give the same bytes. A file that starts with #! is
 * executable. */
gboolean pack_zip(const char *path, const FileSet *files, GError **error);
