/* Each line is one text, or: nest N. */
#include "brackets.h"
#include "driver.h"

int main(void)
{
    for (Step step; step_read(&step);) {
        char *text =
            step_is(&step, "nest") ? nest_text(step.number, "([", "", "])") : copy_text(step.line);
        stackgrade_report("%d\n", find_bad_bracket(text));
        free(text);
    }
    return 0;
}
