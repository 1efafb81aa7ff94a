/* Raw results, by a key of all that decides them. Equal work is graded and stored once. */
#pragma once

#include "gradebook/gradebook.h"
#include "result/result.h"

/* Whether the key has a result that is a score. A grader-error is kept only to be shown. */
gboolean results_have(Gradebook *book, const char *key);
void results_store(Gradebook *book, const char *key, const ExerciseResult *result);
/* New and the caller's. NULL when there is none, or after a fault. */
ExerciseResult *results_read(Gradebook *book, const char *key);
