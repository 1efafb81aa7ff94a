#include "reverse.h"

void reverse(void)
{
    int stack[1000];
    int size = 0;
    int number;
    while (read_number(&number))
        stack[size++] = number;
    while (size > 0)
        write_number(stack[--size]);
}
