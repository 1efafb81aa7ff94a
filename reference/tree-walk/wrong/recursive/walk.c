#include "tree.h"

bool walk_in_order(const Tree *root, void (*visit)(int value))
{
    if (root) {
        walk_in_order(root->left, visit);
        visit(root->value);
        walk_in_order(root->right, visit);
    }
    return true;
}
