/* Questions on a model stack after a list of operations. Their keys are computed. */
#pragma once

#include "kinds/sheet/sheet.h"

#define OPERATIONS_ASKS "contents", "popped", "pointer", "top-address", "cell"
/* They stand on a question, or at the top of the spec for every question. */
#define OPERATIONS_KEYS "operations", "convention", "start", "step"

/* Checks a question whose `ask` is one of those above, and sets its type. */
void operations_read(const Sheet *sheet, Question *question);
/* As SheetRules' `ask`. */
char *operations_ask(const Question *question, gboolean has_text);
/* Fills in the key and the mistakes of question `index`. */
gboolean operations_solve(const Sheet *sheet, guint index, const Variant *variant,
                          Solution *solution, GError **error);
