/* Has a variable of each sort that the recorder can show. */
#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
    enum { LEAF, BRANCH } kind;
    unsigned flag : 3;
    union {
        double real;
        char word[8];
    } value;
    struct Node *next;
} Node;

Node *top;

static Node copy(const Node *node, int count)
{
    static int calls;
    short grid[count][2];
    grid[0][1] = ++calls;
    printf("%d\n", grid[0][1]);
    return *node;
}

int main(void)
{
    const char *name = "top";
    Node (*function)(const Node *, int) = copy;
    top = calloc(2, sizeof *top);
    top->next = top + 1;
    Node second = function(top, 2);
    free(top);
    return second.flag + !name;
}
