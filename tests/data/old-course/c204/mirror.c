#include <stdlib.h>
#include <string.h>

#include "../c202/c202.h"
#include "c204.h"

char *mirrored(const char *text)
{
    char *back = reversed(text);
    char *result = strcat(strcpy(malloc(2 * ROOM + 1), text), back);
    free(back);
    return result;
}
