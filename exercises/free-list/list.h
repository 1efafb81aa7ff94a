#ifndef LIST_H
#define LIST_H

typedef struct node {
    int value;
    struct node *next; /* NULL in the last node */
} Node;

/* Yours. */
void list_free(Node *head);

/* Given: frees one node. Call it instead of free, so that the tests can count. */
void node_free(Node *node);

#endif
