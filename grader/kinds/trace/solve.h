/* The keys of a trace exercise, whose sheet has a FrameModel and a Query for each question. These
 * are as in SheetRules. */
#pragma once

#include "kinds/sheet/sheet.h"

gboolean trace_solve(const Sheet *sheet, const Variant *variant, Solution *solution,
                     GError **error);
Replay *trace_replay(const Sheet *sheet, const Variant *variant, const Question *question,
                     GError **error);
