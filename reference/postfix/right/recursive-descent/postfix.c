/* The call stack holds the waiting operators. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "postfix.h"

typedef struct {
    const char *in;
    char *out;
} Parser;

static void sum(Parser *p);

static void factor(Parser *p)
{
    if (*p->in == '(') {
        p->in++;
        sum(p);
        p->in++;
        return;
    }
    while (isalnum(*p->in))
        *p->out++ = *p->in++;
    *p->out++ = ' ';
}

static void chain(Parser *p, const char *signs, void (*operand)(Parser *))
{
    operand(p);
    while (*p->in && strchr(signs, *p->in)) {
        char sign = *p->in++;
        operand(p);
        *p->out++ = sign;
        *p->out++ = ' ';
    }
}

static void product(Parser *p)
{
    chain(p, "*/", factor);
}

static void sum(Parser *p)
{
    chain(p, "+-", product);
}

char *to_postfix(const char *infix)
{
    char *postfix = malloc(2 * strlen(infix));
    if (postfix) {
        Parser parser = {infix, postfix};
        sum(&parser);
        parser.out[-1] = '\0';
    }
    return postfix;
}
