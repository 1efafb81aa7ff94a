#include <stdio.h>

void boo(int n)
{
    while (n-- > 0)
        printf("boo!");
}
