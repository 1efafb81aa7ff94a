/* Steps: push N, pop, peek, initialize, switch. */
#include "driver.h"
#include "stack.h"

static void report_items(const STACK *stack)
{
    if (stack->size < 0 || stack->size > STACKSIZE) {
        stackgrade_report("size is %d\n", stack->size);
        return;
    }
    stackgrade_report("[");
    for (int i = 0; i < stack->size; i++)
        stackgrade_report("%s%d", i ? " " : "", stack->items[i]);
    stackgrade_report("]\n");
}

int main(void)
{
    STACK first, second, *stack = &first;
    memset(&first, 0x55, sizeof first);
    memset(&second, 0x55, sizeof second);
    initialize(&first);
    initialize(&second);
    for (Step step; step_read(&step);) {
        if (step_is(&step, "push"))
            push(stack, step.number);
        else if (step_is(&step, "pop"))
            stackgrade_report("%d ", pop(stack));
        else if (step_is(&step, "peek"))
            stackgrade_report("%d ", peek(stack));
        else if (step_is(&step, "initialize"))
            initialize(stack);
        else if (step_is(&step, "switch"))
            stack = stack == &first ? &second : &first;
        report_items(stack);
    }
    return 0;
}
