#ifndef STRING_STACK_H
#define STRING_STACK_H

#include <stdbool.h>

typedef struct string_stack StringStack;

/* NULL when memory runs out. */
StringStack *strings_new(void);
/* Pushes a copy. False, with nothing changed, when memory runs out. */
bool strings_push(StringStack *stack, const char *text);
/* The caller frees the result. NULL when the stack is empty. */
char *strings_pop(StringStack *stack);
void strings_free(StringStack *stack);

#endif
