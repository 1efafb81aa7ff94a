#include <stdlib.h>

#include "c202.h"

static void push_and_pop(const char *text)
{
    Letters *stack = malloc(sizeof *stack); /* never freed */
    letters_init(stack);
    while (*text)
        letters_push(stack, *text++);
    for (int i = 0; i < limit && !letters_empty(stack); i++)
        putchar(letters_pop(stack));
    printf("%c\n", letters_pop(stack));
}

int main(void)
{
    limit = 3;
    puts("Stack of letters\n================");
    puts("\n[TEST01] One letter");
    push_and_pop("a");
    puts("\n[TEST02] Two letters");
    push_and_pop("ab");
    puts("\n[TEST03] Too many");
    push_and_pop("abcd");
    puts("\n--- The end ---");
    return 0;
}
