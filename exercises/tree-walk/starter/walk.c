#include <stdlib.h>

#include "tree.h"

bool walk_in_order(const Tree *root, void (*visit)(int value))
{
    return true;
}
