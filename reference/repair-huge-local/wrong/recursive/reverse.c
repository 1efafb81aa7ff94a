#include "reverse.h"

void reverse(void)
{
    static int number;
    if (read_number(&number)) {
        int mine = number;
        reverse();
        write_number(mine);
    }
}
