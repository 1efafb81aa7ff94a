#include "list.h"

void list_free(Node *head)
{
    do {
        Node *next = head->next;
        node_free(head);
        head = next;
    } while (head);
}
