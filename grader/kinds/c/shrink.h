/* Makes a failing input as short and plain as it can be while it still fails in the same way. */
#pragma once

#include "kinds/c/generator.h"

typedef enum {
    SHRINK_FAILS_ALIKE,
    SHRINK_DIFFERS,
    SHRINK_STOP /* no more tries: the budget is spent, or the grader has failed */
} ShrinkAnswer;

typedef ShrinkAnswer (*ShrinkTry)(const GArray *lines, gpointer data);

/* Changes `lines` in place. It ends as the last candidate for which `try` said FAILS_ALIKE. */
void shrink(const Generator *generator, GArray *lines, ShrinkTry try, gpointer data);
