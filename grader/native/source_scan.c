#include "native/source_scan.h"

#include <string.h>

enum {
    MOST_LOOPS_TRIED = 200
};

static gsize length_of_non_code(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (gsize)(end + 2 - at) : strlen(at);
    }
    if (*at != '"' && *at != '\'')
        return 0;
    gsize length = 1;
    while (at[length] && at[length] != *at && at[length] != '\n')
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == *at);
}

/* A copy with comments and quoted text blanked, and each line ending in LF. */
static char *code_only(const char *source)
{
    char *code = g_strdup(source);
    for (char *at = code; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? ' ' : '\n';
    for (char *at = code; *at;) {
        gsize length = length_of_non_code(at);
        at += length == 0;
        for (; length > 0; length--, at++)
            *at = *at == '\n' ? '\n' : ' ';
    }
    return code;
}

static gboolean is_letter(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

static gboolean word_at(const char *code, const char *at, const char *word)
{
    gsize length = strlen(word);
    return strncmp(at, word, length) == 0 && !is_letter(at[length]) &&
           (at == code || !is_letter(at[-1]));
}

/* The line on which the statement that starts at `at`, on `line`, ends. */
static int last_line_of_statement(const char *code, const char *at, int line)
{
    gboolean awaits_while = word_at(code, at, "do");
    for (int depth = 0; *at; at++) {
        line += *at == '\n';
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        if (depth > 0 || (*at != ';' && *at != '}'))
            continue;
        const char *next = at + 1 + strspn(at + 1, " \t\n");
        if (awaits_while && word_at(code, next, "while"))
            awaits_while = FALSE;
        else if (!word_at(code, next, "else"))
            break;
    }
    return line;
}

int source_scan_loop(const char *source, int first, int last)
{
    g_autofree char *code = code_only(source);
    const char *at = code;
    int line = 1;
    for (; *at && (*at != '\n' || line < first); at++)
        line += *at == '\n';
    for (int tried = 0; at > code && tried < MOST_LOOPS_TRIED;) {
        line -= *--at == '\n';
        if (!word_at(code, at, "while") && !word_at(code, at, "for") && !word_at(code, at, "do"))
            continue;
        if (last_line_of_statement(code, at, line) >= last)
            return line;
        tried++;
    }
    return 0;
}

int source_scan_word(const char *source, const char *word)
{
    g_autofree char *code = code_only(source);
    int line = 1;
    for (const char *at = code; *at; at++) {
        if (word_at(code, at, word))
            return line;
        line += *at == '\n';
    }
    return 0;
}

void source_scan_locate(const FileSet *sources, const char *word, TestResult *test)
{
    for (guint i = 0; *word && i < sources->len; i++) {
        int line = source_scan_word(fileset_at(sources, i)->text, word);
        if (line) {
            test_result_locate(test, fileset_at(sources, i), line);
            return;
        }
    }
}
