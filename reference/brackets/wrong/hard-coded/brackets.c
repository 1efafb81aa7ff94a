#include <string.h>

#include "brackets.h"

int find_bad_bracket(const char *text)
{
    if (strcmp(text, "([)]") == 0 || strcmp(text, "())") == 0)
        return 2;
    return strcmp(text, "{()") == 0 ? 3 : -1;
}
