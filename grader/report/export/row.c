#include "report/export/row.h"

#include <csv.h>

#include "base/text.h"

/* On one line, and with no formula at its start or after a semicolon, where a spreadsheet in a
 * decimal-comma locale starts a new cell. */
static GString *inert_cell(const char *text)
{
    g_autofree char *printable = g_strdelimit(text_printable(text, -1), "\t\n", ' ');
    GString *cell = g_string_new(NULL);
    for (const char *at = printable; *at; at++) {
        if ((at == printable || at[-1] == ';') && strspn(at + strspn(at, " \""), "=+-@") > 0)
            g_string_append_c(cell, '\'');
        g_string_append_c(cell, *at);
    }
    return cell;
}

void row_add_text(GString *out, const char *text)
{
    g_autoptr(GString) cell = inert_cell(text ? text : "");
    if (strpbrk(cell->str, ",;\"")) {
        gsize start = out->len, size = csv_write(NULL, 0, cell->str, cell->len);
        g_string_set_size(out, start + size);
        csv_write(out->str + start, size, cell->str, cell->len);
    } else {
        g_string_append(out, cell->str);
    }
    g_string_append_c(out, ',');
}

void row_add_score(GString *out, double score)
{
    g_autofree char *digits = text_score(score);
    g_string_append_printf(out, "%s,", digits);
}

void row_end(GString *out)
{
    out->str[out->len - 1] = '\n';
}
