/* The stack is a node that holds no text, and strdup makes the copies. */
#include <stdlib.h>
#include <string.h>

#include "string_stack.h"

struct string_stack {
    char *text;
    StringStack *below;
};

StringStack *strings_new(void)
{
    return calloc(1, sizeof(StringStack));
}

bool strings_push(StringStack *stack, const char *text)
{
    StringStack *node = strings_new();
    char *copy = strdup(text);
    if (node && copy) {
        *node = (StringStack){copy, stack->below};
        stack->below = node;
        return true;
    }
    free(node);
    free(copy);
    return false;
}

char *strings_pop(StringStack *stack)
{
    StringStack top = {NULL, NULL};
    if (stack->below)
        top = *stack->below;
    free(stack->below);
    stack->below = top.below;
    return top.text;
}

void strings_free(StringStack *stack)
{
    for (StringStack *below; stack; stack = below) {
        below = stack->below;
        free(stack->text);
        free(stack);
    }
}
