#include "c202.h"

int limit = ROOM;

void letters_init(Letters *stack)
{
    stack->top = 0;
}

int letters_empty(const Letters *stack)
{
    return stack->top == 0;
}

void letters_push(Letters *stack, char letter)
{
    if (stack->top == limit)
        puts("error: full");
    else
        stack->letters[stack->top++] = letter;
}

char letters_pop(Letters *stack)
{
    return letters_empty(stack) ? '-' : stack->letters[--stack->top];
}
