#include <stdio.h>

void late(const char *s);

void early(const char *s)
{
    if (*s != '\0') {
        /*a1*/ putchar(*s);
        /*a2*/ late(s + 1);
    }
    /*a3*/
}

void late(const char *s)
{
    if (*s != '\0') {
        /*b1*/ early(s + 1);
        /*b2*/ putchar(*s);
    }
}

int main(void)
{
    /*m1*/ early("{{word}}");
    /*m2*/ return 0;
}
