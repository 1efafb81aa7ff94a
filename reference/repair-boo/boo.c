#include <stdio.h>

void boo(int n)
{
    if (n < 1)
        return;
    boo(n - 1);
    printf("boo!");
}
