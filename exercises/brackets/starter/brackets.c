#include "brackets.h"

int find_bad_bracket(const char *text)
{
    return -1;
}
