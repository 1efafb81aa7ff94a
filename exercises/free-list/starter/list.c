#include <stddef.h>

#include "list.h"

void list_free(Node *head)
{
    if (head == NULL)
        return;
    list_free(head->next);
    node_free(head);
}
