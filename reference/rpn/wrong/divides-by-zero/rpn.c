#include <stdlib.h>
#include <string.h>

#include "int_stack.h"
#include "rpn.h"

static RpnStatus apply(IntStack *stack, char sign)
{
    int left = 0, right = 0;
    if (!stack_pop(stack, &right) || !stack_pop(stack, &left))
        return RPN_TOO_FEW;
    stack_push(stack, sign == '+'   ? left + right
                      : sign == '-' ? left - right
                      : sign == '*' ? left * right
                                    : left / right);
    return RPN_OK;
}

static RpnStatus run(IntStack *stack, const char *text, int *result)
{
    while (*(text += strspn(text, " "))) {
        char *end;
        int number = strtol(text, &end, 10);
        if (end > text) {
            stack_push(stack, number);
            text = end;
            continue;
        }
        RpnStatus status = apply(stack, *text++);
        if (status != RPN_OK)
            return status;
    }
    if (stack->size > 1)
        return RPN_TOO_MANY;
    return stack_pop(stack, result) ? RPN_OK : RPN_TOO_FEW;
}

RpnStatus rpn_evaluate(const char *text, int *result)
{
    IntStack stack;
    stack_init(&stack);
    RpnStatus status = run(&stack, text, result);
    stack_destroy(&stack);
    return status;
}
