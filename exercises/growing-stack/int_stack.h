#ifndef INT_STACK_H
#define INT_STACK_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int *items;      /* items[0] is the bottom */
    size_t size;     /* how many items there are */
    size_t capacity; /* how many fit */
} IntStack;

/* Makes an empty stack. Allocates nothing. */
void stack_init(IntStack *stack);
/* False, with nothing changed, when memory runs out. */
bool stack_push(IntStack *stack, int value);
/* False, with nothing changed, when the stack is empty. */
bool stack_pop(IntStack *stack, int *value);
/* Frees the array and leaves the stack as stack_init does. */
void stack_destroy(IntStack *stack);

#endif
