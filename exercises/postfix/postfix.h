#ifndef POSTFIX_H
#define POSTFIX_H

/* A new string that the caller frees, or NULL when memory runs out. */
char *to_postfix(const char *infix);

#endif
