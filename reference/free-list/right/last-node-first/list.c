/* Turns the list round, then frees the nodes in the order that the recursion did. */
#include <stddef.h>

#include "list.h"

static Node *take(Node **list)
{
    Node *first = *list;
    *list = first->next;
    return first;
}

void list_free(Node *head)
{
    Node *stack = NULL;
    while (head != NULL) {
        Node *node = take(&head);
        node->next = stack;
        stack = node;
    }
    while (stack != NULL)
        node_free(take(&stack));
}
