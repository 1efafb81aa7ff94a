#ifndef STACK_H
#define STACK_H

#include <stdbool.h>

/* A stack is a pointer to its top node, or NULL when it is empty. */
typedef struct node {
    char *data;
    struct node *next; /* the node below */
} Node;

/* Keeps the pointer, which may be NULL. False, with nothing changed, when memory runs out. */
bool push(Node **top, char *data);
/* Both give false when the stack is empty. */
bool pop(Node **top, char **data);
bool peek(const Node *top, char **data);
/* Frees the nodes, but not their data, and leaves the stack empty. */
void clear(Node **top);

#endif
