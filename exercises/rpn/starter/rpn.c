#include <stdlib.h>

#include "int_stack.h"
#include "rpn.h"

RpnStatus rpn_evaluate(const char *text, int *result)
{
    return RPN_OK;
}
