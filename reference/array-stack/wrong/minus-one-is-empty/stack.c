#include <stdio.h>
#include <stdlib.h>

#include "stack.h"

void initialize(STACK *ps)
{
    ps->size = 0;
}

void push(STACK *ps, int x)
{
    if (ps->size == STACKSIZE) {
        fputs("Error: stack overflow\n", stderr);
        abort();
    }
    ps->items[ps->size++] = x;
}

int pop(STACK *ps)
{
    int top = ps->size > 0 ? ps->items[ps->size - 1] : -1;
    if (top == -1) {
        fputs("Error: stack underflow\n", stderr);
        abort();
    }
    return ps->items[--ps->size];
}

int peek(const STACK *ps)
{
    if (ps->size == 0) {
        fputs("Error: stack underflow\n", stderr);
        abort();
    }
    return ps->items[ps->size - 1];
}
