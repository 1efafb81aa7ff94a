/* Reads the answer to a question off a recording. */
#pragma once

#include "kinds/trace/read_stack.h"

typedef enum {
    ASK_OUTPUT,
    ASK_CALLS,
    ASK_DEPTH,
    ASK_RESULT,
    ASK_STACK,
    ASK_RESULTS,
    ASK_LABELS
} Ask;

typedef struct {
    Ask ask;
    Moment moment; /* for a stack */
} Query;

/* A new text, as a student with those flaws would write it; NULL where the run has no such thing.
 */
char *query_answer(const Query *query, Reading *reading, Flaws flaws);
