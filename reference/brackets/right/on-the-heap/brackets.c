/* Keeps the places of the open brackets, in an array as long as the text. */
#include <stdlib.h>
#include <string.h>

#include "brackets.h"

static const char opening[] = "([{", closing[] = ")]}";

int find_bad_bracket(const char *text)
{
    const char **open = malloc((strlen(text) + 1) * sizeof *open), **top = open;
    const char *at = text + strcspn(text, "()[]{}");
    for (; *at; at += 1 + strcspn(at + 1, "()[]{}")) {
        if (strchr(opening, *at))
            *top++ = at;
        else if (top > open && *top[-1] == opening[strchr(closing, *at) - closing])
            top--;
        else
            break;
    }
    int result = *at || top > open ? at - text : -1;
    free(open);
    return result;
}
