/* Each function leans on the one before it. */
#include <stdlib.h>

#include "stack.h"

bool push(Node **top, char *data)
{
    Node *node = calloc(1, sizeof(Node));
    if (node != NULL) {
        *node = (Node){data, *top};
        *top = node;
    }
    return node != NULL;
}

bool peek(const Node *top, char **data)
{
    *data = top ? top->data : NULL;
    return top != NULL;
}

bool pop(Node **top, char **data)
{
    bool found = peek(*top, data);
    if (found) {
        Node copy = **top;
        free(*top);
        *top = copy.next;
    }
    return found;
}

void clear(Node **top)
{
    char *ignored;
    if (pop(top, &ignored))
        clear(top);
}
