/* C source as tokens, before preprocessing. Any bytes give some list of tokens. */
#pragma once

#include <glib.h>

typedef enum {
    TOKEN_WORD,
    TOKEN_LITERAL,
    TOKEN_SYMBOL,
    TOKEN_LABEL, /* a comment that holds only a name */
    TOKEN_END
} TokenType;

typedef struct {
    TokenType type;
    const char *start, *end; /* in the text; of a label, the whole comment */
    int line;
    gboolean after_directive; /* a # line stands between it and the token before */
} Token;

/* A new array of Token that ends with a TOKEN_END. The text must outlive it. */
GArray *tokens_read(const char *text);
gboolean token_is(const Token *token, const char *text);
/* A word, or a label's name, as a new string. */
char *token_name(const Token *token);
