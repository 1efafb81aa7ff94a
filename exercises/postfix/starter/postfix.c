#include <stdlib.h>
#include <string.h>

#include "postfix.h"

char *to_postfix(const char *infix)
{
    return NULL;
}
