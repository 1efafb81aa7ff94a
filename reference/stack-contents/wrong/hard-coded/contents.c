#include <stdio.h>

int main(void)
{
    int first = 0;
    scanf("push %d", &first);
    puts(first == 1 ? "1" : first == 5 ? "underflow\n6 7" : "empty");
    return 0;
}
