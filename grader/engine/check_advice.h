/* What a student should know beside the verdicts. */
#pragma once

#include "engine/check.h"

/* Adds notes to the result wherever what was graded is not what the TA will get. */
void check_advise(const CheckRequest *request, SubmissionResult *result);

/* Adds to each failed exercise the command that repeats its first failed test. `words` is the
 * command line without -e and --test. */
void check_advise_next(const CheckRequest *request, SubmissionResult *result, GStrv words,
                       gboolean with_hidden);
