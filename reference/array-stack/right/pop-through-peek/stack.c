/* One place for errors, in the lecture's language, with a debug print and a main left in. */
#include <stdio.h>
#include <stdlib.h>

#include "stack.h"

static void require(int condition, const char *error)
{
    if (!condition) {
        fprintf(stderr, "Napaka: Stack %s!\n", error);
        abort();
    }
}

void initialize(STACK *ps)
{
    *ps = (STACK){.size = 0};
}

void push(STACK *ps, int x)
{
    printf("pushing %d\n", x);
    require(ps->size < STACKSIZE, "Overflow");
    *(ps->items + ps->size) = x;
    ps->size += 1;
}

int peek(const STACK *ps)
{
    require(ps->size > 0, "Underflow");
    return *(ps->items + ps->size - 1);
}

int pop(STACK *ps)
{
    int top = peek(ps);
    ps->size -= 1;
    return top;
}

int main(void)
{
    STACK stack;
    initialize(&stack);
    push(&stack, 1);
    return pop(&stack) != 1;
}
