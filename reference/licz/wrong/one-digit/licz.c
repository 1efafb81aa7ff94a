#include <stdio.h>

void licz(int n)
{
    if (n >= 1) {
        putchar('0' + n);
        licz(n - 1);
    }
}
