#include <stdlib.h>

#include "c204.h"

char *reversed(const char *text)
{
    Letters stack;
    letters_init(&stack);
    while (*text)
        letters_push(&stack, *text++);
    char *result = calloc(ROOM + 1, 1);
    for (int i = 0; !letters_empty(&stack); i++)
        result[i] = letters_pop(&stack);
    return result;
}
