/* Each line is one expression, or: nest N. */
#include "driver.h"
#include "rpn.h"

int main(void)
{
    static const char *const names[] = {"RPN_OK", "RPN_TOO_FEW", "RPN_TOO_MANY",
                                        "RPN_DIVISION_BY_ZERO"};
    for (Step step; step_read(&step);) {
        char *text =
            step_is(&step, "nest") ? nest_text(step.number, "1 ", "1", " +") : copy_text(step.line);
        int result = 0;
        unsigned status = rpn_evaluate(text, &result);
        if (status == RPN_OK)
            stackgrade_report("%d\n", result);
        else
            stackgrade_report("%s\n", status <= RPN_DIVISION_BY_ZERO ? names[status] : "no status");
        free(text);
    }
    return 0;
}
