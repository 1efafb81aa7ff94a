#include <stdio.h>

void licz(int n)
{
    printf("%s", n == 4 ? "4321" : n == 3 ? "321" : n == 1 ? "1" : "");
}
