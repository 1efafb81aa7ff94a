#include <stdio.h>

void boo(int n)
{
    boo(n);
    printf("boo!");
}
