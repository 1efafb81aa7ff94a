/* What the sandbox's own files share. */
#pragma once

#include "sandbox/sandbox.h"

/* Sets *error, with the text of `error_number` unless that is 0, and returns FALSE. */
gboolean sandbox_fail(GError **error, const char *what, int error_number);

/* Owned by the sandbox. */
GBytes *filter_for_tools(GError **error);

/* Sets *ruleset to a new Landlock ruleset for the command, or to -1 where there is no Landlock. */
gboolean landlock_prepare(const SandboxCommand *command, int *ruleset, GError **error);
/* Confines the calling process; -1 with errno set. Safe between fork and exec. */
int landlock_enter(int ruleset, SandboxRole role);
