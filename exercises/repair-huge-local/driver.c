/* Each line is one call, and holds its numbers; A..B counts up from A to B. */
#include "driver.h"
#include "reverse.h"

static char *unread;
static long next = 1, last;
static Series written;

bool read_number(int *number)
{
    if (next > last) {
        char *end;
        long first = strtol(unread, &end, 10);
        if (end == unread)
            return false;
        next = first;
        last = strncmp(end, "..", 2) == 0 ? strtol(end + 2, &end, 10) : first;
        unread = end;
    }
    *number = (int)next++;
    return true;
}

void write_number(int number)
{
    series_add(&written, number);
}

int main(void)
{
    for (Step step; step_read(&step);) {
        unread = step.line;
        stackgrade_report("wrote:");
        reverse();
        series_flush(&written);
        stackgrade_report("\n");
    }
    return 0;
}
