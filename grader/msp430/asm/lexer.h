/* Source text to lines of tokens, without the comments of any dialect. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef enum {
    TOKEN_END,
    TOKEN_NAME, /* with any dots, as in "mov.w" and ".text"; also "#define", "$" and "." */
    TOKEN_NUMBER,
    TOKEN_STRING, /* with its quotes, single or double */
    TOKEN_SIGN,
    TOKEN_BAD, /* a quote that is never closed, or typographic punctuation */
} TokenKind;

typedef struct {
    const char *text;
    TokenKind kind;
    int offset;  /* in bytes from the start of the line */
    bool spaced; /* something stood between it and the token before */
} Token;

typedef struct {
    const char *file;
    const char *text;
    int number;
    const char *macro; /* whose expansion it is, or NULL; `file` and `number` are then the call's */
    Token tokens[];    /* up to a TOKEN_END */
} SourceLine;

/* Returns an array of SourceLine that frees them. Their strings go into `strings`. If the text ends
 * inside a block comment, `open_comment` is the line that opened it, else 0. */
GPtrArray *lexer_read(GStringChunk *strings, const char *file, const char *text, size_t length,
                      int *open_comment);
/* One line on its own. The caller frees it with g_free(). */
SourceLine *lexer_read_line(GStringChunk *strings, const char *text);

/* Appends tokens from `first` up to `end` (NULL: the end of the line), spaced as they were. */
void tokens_append(GString *text, const Token *first, const Token *end);

static inline bool token_is(const Token *token, const char *text)
{
    return token->text[0] == text[0] && strcmp(token->text, text) == 0;
}

/* In either letter case. */
static inline bool token_is_word(const Token *token, const char *word)
{
    return g_ascii_strcasecmp(token->text, word) == 0;
}

/* Whether `word`, in either case, is one of the space-separated `words`. */
bool word_is_among(const char *word, const char *words);
