/* A table with a header, read from CSV as people and spreadsheets save it. */
#pragma once

#include "base/error.h"

typedef struct {
    guint number; /* as a spreadsheet shows it */
    GStrv cells;  /* trimmed; as many as the header has */
} Row;

typedef struct {
    Row *header;
    GPtrArray *rows; /* of Row: those below the header that are not empty */
} Table;

/* How much a row looks like the header; 0 for not at all. */
typedef guint (*HeaderScore)(const char *const *cells);

/* `encoding` may be NULL for UTF-8. The header is the best of the first rows, under the best of
 * comma, semicolon and tab; failing that, the first row. Fails with an ERROR_INPUT. */
Table *table_read(const char *path, const char *encoding, HeaderScore score, GError **error);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Sets an ERROR_INPUT about one row, and returns FALSE. */
gboolean table_fail(GError **error, const char *path, guint row, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
