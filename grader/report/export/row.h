/* Rows of CSV that are safe to open in a spreadsheet. Each cell is followed by a comma, and
 * row_end turns the last one into the line's end. */
#pragma once

#include <glib.h>

/* NULL is an empty cell. Text that a spreadsheet would run as a formula gets an apostrophe. */
void row_add_text(GString *out, const char *text);
void row_add_score(GString *out, double score);
void row_end(GString *out);
