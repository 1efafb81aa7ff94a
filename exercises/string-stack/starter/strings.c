#include <stdlib.h>
#include <string.h>

#include "string_stack.h"

/* Define struct string_stack, and its nodes, here. */

StringStack *strings_new(void)
{
    return NULL;
}

bool strings_push(StringStack *stack, const char *text)
{
    return false;
}

char *strings_pop(StringStack *stack)
{
    return NULL;
}

void strings_free(StringStack *stack)
{
}
