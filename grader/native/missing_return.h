/* A function that ends without returning a value gives whatever its last call or sum left in a
 * register, which is often the right answer. Such code is compiled again so that it gives the
 * pattern of an unset variable. A result that nobody uses still does no harm. */
#pragma once

#include "base/fileset.h"

/* A new copy of `view` in which `source` spoils its result at each place that gcc's `messages`
 * name. Lines keep their numbers. NULL when they name none. */
FileSet *missing_return_spoil(const FileSet *view, const char *source, const char *messages);
