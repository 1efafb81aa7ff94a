#include <stdlib.h>

#include "stack.h"

bool push(Node **top, int value)
{
    Node *node = malloc(sizeof *node);
    if (!node)
        return false;
    *node = (Node){value, *top};
    *top = node;
    return true;
}

bool pop(Node **top, int *value)
{
    Node *old = *top;
    if (!old)
        return false;
    *value = old->value;
    *top = old->below;
    free(old);
    return true;
}

int depth(const Node *top)
{
    return top ? 1 + depth(top->below) : 0;
}
