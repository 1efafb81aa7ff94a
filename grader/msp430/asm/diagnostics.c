#include "base/text.h"
#include "msp430/asm/internal.h"

enum {
    LONGEST_MESSAGE = 400
};

static void diagnostic_free(Msp430Diagnostic *diagnostic)
{
    g_free(diagnostic->file);
    g_free(diagnostic->message);
    g_free(diagnostic->excerpt);
    g_free(diagnostic);
}

GPtrArray *msp430_diagnostics_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)diagnostic_free);
}

char *msp430_diagnostic_format(const Msp430Diagnostic *diagnostic)
{
    return g_strdup_printf("%s:%d:%d: %s: %s\n%s", diagnostic->file, diagnostic->line,
                           diagnostic->column, diagnostic->error ? "error" : "warning",
                           diagnostic->message, diagnostic->excerpt);
}

static void add(Assembler *as, bool error, const Token *at, const char *format, va_list arguments)
{
    const SourceLine *line = as->line;
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_vprintf(message, format, arguments);
    g_string_truncate(message, LONGEST_MESSAGE);
    if (line->macro)
        g_string_append_printf(message, " (in the macro %s)", line->macro);
    g_autofree char *before =
        g_utf8_make_valid(line->text, (gssize)strnlen(line->text, (size_t)at->offset));
    int column = (int)g_utf8_strlen(before, -1) + 1;
    /* The excerpt finds its line by counting line ends. */
    g_autofree char *ends = g_strnfill((gsize)line->number - 1, '\n');
    g_autofree char *text = g_strconcat(ends, line->text, NULL);
    Msp430Diagnostic diagnostic = {error,
                                   g_strdup(line->file),
                                   line->number,
                                   column,
                                   text_printable(message->str, -1),
                                   text_excerpt(text, line->number, column)};
    g_ptr_array_add(as->diagnostics, g_memdup2(&diagnostic, sizeof diagnostic));
}

bool asm_wants_error(const Assembler *as)
{
    return !as->failed && !as->abandoned && as->errors < MSP430_MAX_DIAGNOSTICS;
}

bool asm_error(Assembler *as, const Token *at, const char *format, ...)
{
    if (asm_wants_error(as)) {
        va_list arguments;
        va_start(arguments, format);
        add(as, true, at, format, arguments);
        va_end(arguments);
        as->errors++;
    }
    as->failed = true;
    return false;
}

void asm_warn(Assembler *as, const Token *at, const char *format, ...)
{
    if (as->failed || as->warnings == MSP430_MAX_DIAGNOSTICS)
        return;
    va_list arguments;
    va_start(arguments, format);
    add(as, false, at, format, arguments);
    va_end(arguments);
    as->warnings++;
}

bool asm_expected(Assembler *as, const char *what)
{
    const Token *at = as->at;
    if (at->kind == TOKEN_END)
        return asm_error(as, at, "expected %s before the end of the line", what);
    if (at->kind != TOKEN_BAD)
        return asm_error(as, at, "expected %s, not '%.40s'", what, at->text);
    if (at->text[0] == '"' || at->text[0] == '\'')
        return asm_error(as, at, "this quote is never closed");
    return asm_error(as, at,
                     "'%s' is typographic punctuation, as in text copied from a document; type "
                     "the plain sign instead",
                     at->text);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void asm_unknown(Assembler *as, const Token *at, const char *what, GPtrArray *candidates)
{
    g_ptr_array_sort(candidates, compare_names);
    g_ptr_array_add(candidates, NULL);
    const char *closest = text_closest(at->text, (const char *const *)candidates->pdata);
    if (closest)
        asm_error(as, at, "%s '%s'; did you mean '%s'?", what, at->text, closest);
    else
        asm_error(as, at, "%s '%s'", what, at->text);
}

void asm_abandon(Assembler *as, const char *what, int limit)
{
    if (as->abandoned)
        return;
    /* The limit is the cause; what was reported before it came from a pass that never finished. */
    g_ptr_array_set_size(as->diagnostics, 0);
    as->errors = 0;
    as->failed = false;
    g_autofree char *count = text_count((guint64)limit);
    asm_error(as, as->line->tokens, "this passes the limit of %s %s", count, what);
    as->abandoned = true;
}

void asm_look_at(Assembler *as, const SourceLine *line)
{
    as->line = line;
    as->failed = false;
}
