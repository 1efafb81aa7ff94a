/* Each line of input is one call. */
#include <stackgrade.h>
#include <stdio.h>

#include "silnia.h"

int main(void)
{
    for (int n; scanf("%d", &n) == 1;)
        stackgrade_report("silnia(%d) = %llu\n", n, silnia(n));
    return 0;
}
