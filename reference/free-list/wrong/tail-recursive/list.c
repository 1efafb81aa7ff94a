#include "list.h"

void list_free(Node *head)
{
    if (head) {
        Node *next = head->next;
        node_free(head);
        list_free(next);
    }
}
