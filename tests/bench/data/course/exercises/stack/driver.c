#include <stdio.h>
#include <string.h>

#include "stack.h"

int main(void)
{
    Node *top = NULL;
    char command[8];
    int value;
    while (scanf("%7s", command) == 1) {
        if (strcmp(command, "push") == 0 && scanf("%d", &value) == 1)
            printf("%d\n", push(&top, value) ? depth(top) : -1);
        else if (pop(&top, &value))
            printf("%d\n", value);
        else
            puts("empty");
    }
    while (pop(&top, &value))
        printf("left %d\n", value);
    return 0;
}
