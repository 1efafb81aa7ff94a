/* Makes no call for 0. */
#include <stdio.h>

void licz(int n)
{
    if (n < 1)
        return;
    printf("%d", n);
    if (n > 1)
        licz(n - 1);
}
