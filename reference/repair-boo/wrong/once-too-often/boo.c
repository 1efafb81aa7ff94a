#include <stdio.h>

void boo(int n)
{
    if (n < 0)
        return;
    boo(n - 1);
    printf("boo!");
}
