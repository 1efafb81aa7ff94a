/* Commits the fault that its input names. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

int table[4];

static int odd(int n, const char *word);

static int even(int n, const char *word)
{
    return odd(n + 1, word) + 1;
}

static int odd(int n, const char *word)
{
    return even(n, word) + 1;
}

static int huge(int n)
{
    char block[4 << 20];
    block[n] = 1;
    return block[n];
}

static int *local(void)
{
    int value = 1;
    int *address = &value;
    return address;
}

int main(void)
{
    int fault = getchar() - 'a';
    int *block = malloc(8);
    switch (fault) {
    case 0:
        return even(0, "word");
    case 1:
        return huge(fault);
    case 2:
        return block[fault];
    case 3:
        free(block);
        return *block;
    case 4:
        return table[fault];
    case 5:
        return *local();
    case 6:
        return 1 / (fault - 6);
    case 7:
        assert(fault == 0);
        break;
    case 8:
        return system("pause");
    case 9:
        for (;;)
            puts("again");
    case 10:
        for (;;)
            block = malloc(1 << 20);
    case 11:
        while (fault)
            table[0] = fault;
        break;
    case 12:
        free(block);
        free(block);
        break;
    case 13:
        return *(int *)(size_t)(fault - 13);
    }
    return 0;
}
