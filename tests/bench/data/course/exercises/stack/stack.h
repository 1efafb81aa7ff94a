#include <stdbool.h>

typedef struct node {
    int value;
    struct node *below;
} Node;

bool push(Node **top, int value);
bool pop(Node **top, int *value);
int depth(const Node *top);
