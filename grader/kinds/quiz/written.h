/* Questions whose key the teacher writes: a choice, several, a number, a sequence or a formula. */
#pragma once

#include "kinds/sheet/sheet.h"

#define WRITTEN_ASKS "choice", "choices", "number", "sequence", "formula"
#define WRITTEN_PRIVATE_KEYS "answer", "mistakes", "why"

/* Checks a question whose `ask` is one of those above, and sets its type and data. */
void written_read(const Sheet *sheet, Question *question);
void written_free(gpointer data);
/* As SheetRules' `ask`. */
char *written_ask(const Question *question);

/* The key that the teacher's `text` stands for, as a student would write it. NULL, with a new
 * clause in *fault, when it is no answer to the question. */
char *written_key(const Question *question, const char *text, char **fault);
/* A new stand-in for a key, which an answer can be marked against but which does not show it. */
char *written_seal(const Question *question, const char *key);
