#include <stdlib.h>

#include "reverse.h"

void reverse(void)
{
    int *stack = malloc(1000000 * sizeof *stack);
    if (!stack)
        abort();
    int size = 0;
    int number;
    while (read_number(&number))
        stack[size++] = number;
    while (size > 0)
        write_number(stack[--size]);
    free(stack);
}
