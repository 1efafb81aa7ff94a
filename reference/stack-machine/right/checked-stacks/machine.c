/* One type for both stacks, whose push and pop jump out on a fault. */
#include <setjmp.h>

#include "machine.h"

typedef struct {
    int items[DATA_SIZE], size, capacity;
} Stack;

static jmp_buf stop;
static Status fault;

static void push(Stack *stack, int value)
{
    fault = OVERFLOWED;
    if (stack->size == stack->capacity)
        longjmp(stop, 1);
    stack->items[stack->size++] = value;
}

static int pop(Stack *stack)
{
    fault = UNDERFLOWED;
    if (stack->size == 0)
        longjmp(stop, 1);
    return stack->items[--stack->size];
}

/* Returns the number of the next instruction. */
static int step(Instruction now, int next, Stack *data, Stack *returns, void (*print)(int))
{
    Operation operation = now.operation;
    if (operation == RET)
        return pop(returns);
    if (operation == JZ)
        return pop(data) ? next : now.n;
    if (operation == CALL) {
        push(returns, next);
        return now.n;
    }
    int b = operation == PUSH ? now.n : pop(data);
    if (operation == PRINT) {
        print(b);
    } else if (operation == SUB || operation == MUL) {
        int a = pop(data);
        push(data, operation == SUB ? a - b : a * b);
    } else {
        int a = operation == SWAP ? pop(data) : b;
        push(data, b);
        if (operation != PUSH)
            push(data, a);
    }
    return next;
}

Status machine_run(const Instruction *program, int length, void (*print)(int value))
{
    Stack data = {.capacity = DATA_SIZE}, returns = {.capacity = RETURN_SIZE};
    if (setjmp(stop))
        return fault;
    for (int pc = 0; pc < length && program[pc].operation != HALT;)
        pc = step(program[pc], pc + 1, &data, &returns, print);
    return HALTED;
}
