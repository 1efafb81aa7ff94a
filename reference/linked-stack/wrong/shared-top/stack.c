#include <stdlib.h>

#include "stack.h"

static Node *latest;

bool push(Node **top, char *data)
{
    Node *node = malloc(sizeof *node);
    if (!node)
        return false;
    node->data = data;
    node->next = latest;
    *top = latest = node;
    return true;
}

bool pop(Node **top, char **data)
{
    Node *old = *top;
    if (!old)
        return false;
    *data = old->data;
    *top = latest = old->next;
    free(old);
    return true;
}

bool peek(const Node *top, char **data)
{
    if (!top)
        return false;
    *data = top->data;
    return true;
}

void clear(Node **top)
{
    while (*top) {
        Node *below = (*top)->next;
        free(*top);
        *top = latest = below;
    }
}
