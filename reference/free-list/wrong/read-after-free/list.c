#include "list.h"

void list_free(Node *head)
{
    for (; head; head = head->next)
        node_free(head);
}
