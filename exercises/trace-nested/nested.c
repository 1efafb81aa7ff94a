#include <stdio.h>

void inner(void)
{
    int c = {{c}};
    /*p1*/ printf("%d", c);
}

void outer(void)
{
    int b = {{b}};
    /*p2*/ inner();
    /*p3*/ printf("%d", b);
}

int main(void)
{
    int a = {{a}};
    /*p4*/ outer();
    /*p5*/ printf("%d", a);
    return 0;
}
