#include <stdio.h>
#include <stdlib.h>

#include "stack.h"

static int top;

void initialize(STACK *ps)
{
    ps->size = top = 0;
}

void push(STACK *ps, int x)
{
    if (ps->size == STACKSIZE) {
        fputs("Error: stack overflow\n", stderr);
        abort();
    }
    ps->items[top++] = x;
    ps->size = top;
}

int pop(STACK *ps)
{
    if (ps->size == 0) {
        fputs("Error: stack underflow\n", stderr);
        abort();
    }
    ps->size = --top;
    return ps->items[top];
}

int peek(const STACK *ps)
{
    if (ps->size == 0) {
        fputs("Error: stack underflow\n", stderr);
        abort();
    }
    return ps->items[ps->size - 1];
}
