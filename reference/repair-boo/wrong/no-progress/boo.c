#include <stdio.h>

void boo(int n)
{
    if (n < 1)
        return;
    boo(n);
    printf("boo!");
}
