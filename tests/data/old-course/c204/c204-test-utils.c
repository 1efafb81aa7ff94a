#include <stdio.h>
#include <stdlib.h>

void show(int number, const char *title, char *result)
{
    printf("[TEST%02d] %s\n%s\n\n", number, title, result ? result : "(null)");
    free(result);
}
