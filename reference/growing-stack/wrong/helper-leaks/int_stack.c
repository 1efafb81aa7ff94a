#include <stdlib.h>
#include <string.h>

#include "int_stack.h"

void stack_init(IntStack *stack)
{
    memset(stack, 0, sizeof *stack);
}

static bool grow(IntStack *stack)
{
    IntStack larger = {NULL, stack->size, 3 * stack->capacity + 1};
    larger.items = calloc(larger.capacity, sizeof(int));
    if (larger.items == NULL)
        return false;
    for (size_t i = 0; i < stack->size; i++)
        larger.items[i] = stack->items[i];
    *stack = larger;
    return true;
}

bool stack_push(IntStack *stack, int value)
{
    bool room = stack->size < stack->capacity || grow(stack);
    if (room)
        stack->items[stack->size++] = value;
    return room;
}

bool stack_pop(IntStack *stack, int *value)
{
    bool any = stack->size > 0;
    if (any)
        *value = stack->items[--stack->size];
    return any;
}

void stack_destroy(IntStack *stack)
{
    free(stack->items);
    memset(stack, 0, sizeof *stack);
}
