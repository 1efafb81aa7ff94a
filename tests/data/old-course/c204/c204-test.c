#include "c204.h"

void show(int number, const char *title, char *result);

int main(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "stack";
    show(1, "Reversed", reversed(word));
    show(2, "Mirrored", mirrored(word));
    return 0;
}
