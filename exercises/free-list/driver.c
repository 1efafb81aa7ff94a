/* Each line is the length of a list to make and free. */
#include <stackgrade.h>
#include <stdio.h>
#include <stdlib.h>

#include "list.h"

static int freed;

void node_free(Node *node)
{
    freed += node != NULL;
    free(node);
}

int main(void)
{
    for (int length; scanf("%d", &length) == 1;) {
        Node *head = NULL;
        for (int i = 0; i < length; i++) {
            Node *node = malloc(sizeof *node);
            *node = (Node){i, head};
            head = node;
        }
        freed = 0;
        list_free(head);
        stackgrade_report("freed %d of %d nodes\n", freed, length);
    }
    return 0;
}
