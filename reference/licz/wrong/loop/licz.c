#include <stdio.h>

void licz(int n)
{
    for (; n >= 1; n--)
        printf("%d", n);
}
