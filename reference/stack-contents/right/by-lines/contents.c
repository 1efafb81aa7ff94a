/* Reads whole lines, keeps the stack in globals, and leaves a space at the end of its line. */
#include <stdio.h>

int stack[1000], top = -1;

int main()
{
    char line[64];
    int value;
    while (fgets(line, sizeof line, stdin) != NULL) {
        if (sscanf(line, "push %d", &value) == 1)
            stack[++top] = value;
        else if (top == -1)
            printf("underflow\n");
        else
            top--;
    }
    for (int i = 0; i <= top; i++)
        printf("%d ", stack[i]);
    puts(top == -1 ? "empty" : "");
}
