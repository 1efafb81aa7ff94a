/* Steps: push N, fill N, pop, drain, destroy, switch. */
#include "driver.h"
#include "int_stack.h"

/* False when the push was refused or changed the capacity wrongly. */
static bool watch_push(IntStack *stack, int value)
{
    IntStack before = *stack;
    if (!stack_push(stack, value)) {
        stackgrade_report("out of memory, ");
        return false;
    }
    if (stack->capacity == before.capacity)
        return true;
    if (before.size < before.capacity)
        stackgrade_report("the capacity changed though there was room, ");
    else if (before.capacity == 0 && stack->capacity > 64)
        stackgrade_report("the first array holds %zu items, ", stack->capacity);
    else if (stack->capacity < 2 * before.capacity)
        stackgrade_report("the capacity grew only from %zu to %zu, ", before.capacity,
                          stack->capacity);
    else
        return true;
    return false;
}

static void report_pops(IntStack *stack, size_t most)
{
    Series series = {0};
    size_t count = 0;
    for (int value = 0; count < most && stack_pop(stack, &value); count++) {
        stackgrade_report("%s", count ? "" : "got");
        series_add(&series, value);
    }
    series_flush(&series);
    stackgrade_report("%s, ", count ? "" : "empty");
}

int main(void)
{
    IntStack first, second, *stack = &first;
    memset(&first, 0x55, sizeof first);
    memset(&second, 0x55, sizeof second);
    stack_init(&first);
    stack_init(&second);
    for (Step step; step_read(&step);) {
        if (step_is(&step, "push")) {
            watch_push(stack, step.number);
        } else if (step_is(&step, "fill")) {
            for (int i = 1; i <= step.number && watch_push(stack, i); i++)
                continue;
        } else if (step_is(&step, "pop") || step_is(&step, "drain")) {
            report_pops(stack, step_is(&step, "pop") ? 1 : 1000000);
        } else if (step_is(&step, "destroy")) {
            stack_destroy(stack);
            stackgrade_report("capacity %zu, ", stack->capacity);
        } else if (step_is(&step, "switch")) {
            stack = stack == &first ? &second : &first;
        }
        stackgrade_report("size %zu\n", stack->size);
    }
    stack_destroy(&first);
    stack_destroy(&second);
    return 0;
}
