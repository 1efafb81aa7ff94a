/* libgit2 spins for ever on a loose object whose file was cut short, as a full disk or a broken
 * copy leaves one. */
#pragma once

#include "submission/repository.h"

/* Makes reading such an object of this repository an error. FALSE when libgit2 fails. */
gboolean loose_guard(git_repository *repository);
