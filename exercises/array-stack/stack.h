#ifndef STACK_H
#define STACK_H

#define STACKSIZE 8

typedef struct {
    int items[STACKSIZE]; /* items[0] is the bottom */
    int size;             /* how many items there are */
} STACK;

void initialize(STACK *ps);
/* On a full stack: "stack overflow" on standard error, then abort(). */
void push(STACK *ps, int x);
/* On an empty stack, both: "stack underflow" on standard error, then abort(). */
int pop(STACK *ps);
int peek(const STACK *ps);

#endif
