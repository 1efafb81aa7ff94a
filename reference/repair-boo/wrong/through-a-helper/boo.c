#include <stdio.h>

void boo(int n);

static void rest(int n)
{
    boo(n - 1);
}

void boo(int n)
{
    if (n == 0)
        return;
    rest(n);
    printf("boo!");
}
