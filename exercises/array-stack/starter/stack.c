#include <stdio.h>
#include <stdlib.h>

#include "stack.h"

void initialize(STACK *ps)
{
}

void push(STACK *ps, int x)
{
}

int pop(STACK *ps)
{
    return 0;
}

int peek(const STACK *ps)
{
    return 0;
}
