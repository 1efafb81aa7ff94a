/* Recursions of several shapes, with no multiplication or division for a run-time library to do.
 * Built for the MSP430 it leaves its results in memory; built natively it prints them. */
typedef unsigned short word;

word results[8];
word seeds[6] = {9, 4, 40000, 7, 1, 300};

static word fib(word n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

static word ackermann(word m, word n)
{
    if (m == 0)
        return n + 1;
    return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

static word odd(word n);

static word even(word n)
{
    return n == 0 ? 1 : odd(n - 1);
}

static word odd(word n)
{
    return n == 0 ? 0 : even(n - 1);
}

/* Six arguments, so that some go on the stack. */
static word hanoi(word discs, word from, word to, word via, word *log, word depth)
{
    if (discs == 0)
        return depth;
    word before = hanoi(discs - 1, from, via, to, log, depth + 1);
    *log = (word)(*log << 1 | *log >> 15) ^ (word)(from << 2) ^ to;
    return before ^ hanoi(discs - 1, via, to, from, log, depth + 2);
}

static void sort(word *first, word *last)
{
    if (first >= last)
        return;
    word *split = first;
    for (word *at = first; at <= last; at++) {
        if (*at <= *last) {
            word moved = *at;
            *at = *split;
            *split++ = moved;
        }
    }
    sort(first, split - 2);
    sort(split, last);
}

static signed char signed_sum(const char *text)
{
    return *text ? (signed char)(*text - signed_sum(text + 1)) : -100;
}

static void compute(void)
{
    results[0] = fib(seeds[0] + 9);
    results[1] = ackermann(2, seeds[1]);
    results[2] = even(seeds[5] - 199);
    results[3] = hanoi(seeds[3], 1, 2, 3, &results[4], 0);
    results[5] = (word)signed_sum("stack frames");
    sort(seeds, seeds + 5);
    results[6] = seeds[1];
    results[7] = seeds[5];
}

#ifdef __MSP430__
void start(void)
{
    compute();
    for (;;)
        ;
}
#else
#include <stdio.h>

int main(void)
{
    compute();
    for (int i = 0; i < 8; i++)
        printf("%c%u", i ? ',' : '[', results[i]);
    printf("]");
}
#endif
