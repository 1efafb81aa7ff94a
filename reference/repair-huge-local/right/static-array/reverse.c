/* A static array lives in the bss segment, not on the stack. */
#include "reverse.h"

void reverse(void)
{
    static int stack[1000000];
    int size = 0;
    for (int number; read_number(&number);)
        stack[size++] = number;
    while (size > 0)
        write_number(stack[--size]);
}
