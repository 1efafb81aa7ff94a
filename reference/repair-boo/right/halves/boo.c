/* Two calls for half each, so the stack stays shallow. */
#include <stdio.h>

void boo(int n)
{
    if (n == 1) {
        printf("boo!");
    } else if (n > 1) {
        boo(n / 2);
        boo(n - n / 2);
    }
}
