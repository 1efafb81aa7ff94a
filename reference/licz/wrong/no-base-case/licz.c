#include <stdio.h>

void licz(int n)
{
    if (n >= 1)
        printf("%d", n);
    licz(n - 1);
}
