#ifndef C202_H
#define C202_H

#include <stdio.h>

#define ROOM 20

/* Defined in every file that includes this one, as old compilers allowed. */
int limit;

typedef struct {
    char letters[ROOM];
    int top;
} Letters;

void letters_init(Letters *stack);
int letters_empty(const Letters *stack);
void letters_push(Letters *stack, char letter);
char letters_pop(Letters *stack);

#endif
