/* Each line is one expression, or: nest N. */
#include "driver.h"
#include "postfix.h"

int main(void)
{
    for (Step step; step_read(&step);) {
        char *infix =
            step_is(&step, "nest") ? nest_text(step.number, "(a+", "b", ")") : copy_text(step.line);
        char *postfix = to_postfix(infix);
        if (postfix)
            stackgrade_report("[%s]\n", postfix);
        else
            stackgrade_report("NULL\n");
        free(postfix);
        free(infix);
    }
    return 0;
}
