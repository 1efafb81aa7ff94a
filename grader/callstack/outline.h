/* Where a C file's statements and labels stand, and its text with a mark before each statement:
 * a call that tells the recorder how far the program has come. */
#pragma once

#include "base/fileset.h"
#include "callstack/tokens.h"

typedef enum {
    MARK_ENTRY,     /* a function's opening brace */
    MARK_STATEMENT, /* or a label that stands before a closing brace */
    MARK_REPEAT,    /* a loop's condition or step */
    MARK_EXIT       /* a function's closing brace */
} MarkType;

/* A label, or where there is none, a line. */
typedef struct {
    const char *label;
    int line;
} Spot;

typedef struct {
    MarkType type;
    const File *file;
    const Token *first, *last; /* the statement; for an entry, the function's braces */
    GPtrArray *labels;         /* of const char *: passed when the mark runs */
    Spot own, next;            /* this statement, and what follows it */
    const char *callee;    /* for a statement that is one call, the name called; for an entry, the
                              function's */
    gboolean calls_within; /* in that call's arguments */
} Mark;

/* Owns its members. A mark's number is its index. */
typedef struct {
    FileSet *sources;
    FileSet *marked;  /* with the same names and line numbers */
    GPtrArray *marks; /* of Mark */
    GPtrArray *tokens;
    GStringChunk *names;
} Outline;

/* Copies the files. It never fails, but macros that bend C's syntax can leave a marked text that
 * does not compile. */
Outline *outline_new(const FileSet *sources);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

/* The first mark that passes the label, in any letter case; or NULL. */
const Mark *outline_find_label(const Outline *outline, const char *label);
gboolean mark_has_label(const Mark *mark, const char *label);
/* Whether the text has a call of one of `functions` that returns to no label. An empty list means
 * every function that the sources define. */
gboolean outline_lacks_return_labels(const Outline *outline, const char *const *functions);
/* "a3", or "line 12". The caller frees it. */
char *spot_text(Spot spot);
