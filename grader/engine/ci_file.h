/* The file that makes a git host run `check` on each push. */
#pragma once

#include "base/error.h"
#include "base/fileset.h"

/* A new set of one file, named from the repository's root. `system` is "github" or "gitlab", and
 * `grader_url` this program's git repository or .deb. NULL with an ERROR_INPUT. */
FileSet *ci_file_make(const char *system, const char *grader_url, GError **error);
