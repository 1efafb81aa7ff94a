#ifndef TREE_H
#define TREE_H

#include <stdbool.h>

typedef struct tree {
    int value;
    struct tree *left, *right; /* NULL where there is no subtree */
} Tree;

/* False when memory runs out. */
bool walk_in_order(const Tree *root, void (*visit)(int value));

#endif
