/* Reads the answer to a question off a recording, as it is or as a mistaken student sees it. */
#pragma once

#include "callstack/recording.h"

typedef enum {
    ASK_OUTPUT,
    ASK_CALLS,
    ASK_DEPTH,
    ASK_RESULT,
    ASK_STACK,
    ASK_RESULTS,
    ASK_LABELS
} Ask;

#define AT_DEEPEST "deepest"
#define AT_RETURN "return"

typedef struct {
    Ask ask;
    const char *at; /* for a stack: one of the two above, or a label */
    guint visit;
} Query;

typedef struct {
    GStrv functions; /* whose frames are shown; empty for all */
    GStrv fields;
} FrameModel;

/* What a student may get wrong. */
typedef enum {
    FLAW_TOP_FIRST = 1 << 0,
    FLAW_NO_BASE_FRAME = 1 << 1,
    FLAW_RETURNS_TO_CALL = 1 << 2,
    FLAW_PRINTS_GOING_DOWN = 1 << 3,
    FLAW_PRINTS_COMING_BACK = 1 << 4,
    FLAW_ONE_FRAME = 1 << 5,
    FLAW_SHARED_VARIABLES = 1 << 6,
    FLAW_UNWINDS_AT_ONCE = 1 << 7,
    FLAW_UNWINDS_AFTER_ONE = 1 << 8,
    FLAW_EARLY_RESULTS = 1 << 9,
    FLAW_COUNTS_ALL = 1 << 10,
    FLAW_KEEPS_FRAMES = 1 << 11,
} Flaws;

typedef struct Reading Reading;

/* Borrows both. */
Reading *reading_new(Recording *recording, const FrameModel *model);
void reading_free(Reading *reading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)

/* A new text, as a student would write it; NULL where the run has no such thing. */
char *reading_answer(Reading *reading, const Query *query, Flaws flaws);
/* The event at which a query's stack is taken. FALSE where it never comes. */
gboolean reading_moment(Reading *reading, const Query *query, guint *event);
gboolean frame_model_shows(const FrameModel *model, const Function *function);
