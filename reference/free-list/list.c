#include "list.h"

void list_free(Node *head)
{
    while (head) {
        Node *next = head->next;
        node_free(head);
        head = next;
    }
}
