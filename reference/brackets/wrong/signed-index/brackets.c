#include "brackets.h"

int find_bad_bracket(const char *text)
{
    char expected[10000];
    const char closer[128] = {['('] = ')', ['['] = ']', ['{'] = '}'};
    int depth = 0;
    int i;
    for (i = 0; text[i]; i++) {
        char c = text[i];
        if (closer[(int)c]) {
            expected[depth++] = closer[(int)c];
        } else if (c == ')' || c == ']' || c == '}') {
            if (depth == 0 || expected[--depth] != c)
                return i;
        }
    }
    return depth > 0 ? i : -1;
}
