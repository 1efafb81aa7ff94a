#include <stdlib.h>

#include "stack.h"

bool push(Node **top, char *data)
{
    return false;
}

bool pop(Node **top, char **data)
{
    return false;
}

bool peek(const Node *top, char **data)
{
    return false;
}

void clear(Node **top)
{
}
