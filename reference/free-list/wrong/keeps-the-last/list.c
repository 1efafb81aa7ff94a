#include "list.h"

void list_free(Node *head)
{
    while (head && head->next) {
        Node *next = head->next;
        node_free(head);
        head = next;
    }
}
