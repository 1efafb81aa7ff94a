#include <stdlib.h>

#include "int_stack.h"

void stack_init(IntStack *stack)
{
}

bool stack_push(IntStack *stack, int value)
{
    return false;
}

bool stack_pop(IntStack *stack, int *value)
{
    return false;
}

void stack_destroy(IntStack *stack)
{
}
