/* The keys of a trace exercise, whose sheet has a TraceModel, and a Query for each question. */
#pragma once

#include "kinds/sheet/sheet.h"
#include "kinds/trace/reading.h"

/* Owns its members. */
typedef struct {
    FrameModel frames;
    Outline *outline; /* of the first variant */
} TraceModel;

/* These are as in SheetRules. */
gboolean trace_solve(const Sheet *sheet, const Variant *variant, Solution *solution,
                     GError **error);
Replay *trace_replay(const Sheet *sheet, const Variant *variant, const Question *question,
                     GError **error);
