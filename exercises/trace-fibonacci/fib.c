int fib(int n)
{
    if (n < 2)
        /*a1*/ return n == 0 ? {{first}} : {{second}};
    /*a2*/ int left = fib(n - 1);
    /*a3*/ return left + fib(n - 2);
}

int main(void)
{
    /*a4*/ int y = fib({{n}});
    /*a5*/ return y == 0;
}
