#include <stdio.h>

void boo(int n)
{
    boo(n - 1);
    if (n < 1)
        return;
    printf("boo!");
}
