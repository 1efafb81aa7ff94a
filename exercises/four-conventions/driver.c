/* Steps: reset CONVENTION, push N, pop. */
#include "driver.h"
#include "model.h"

static Convention convention_named(const char *name)
{
    bool before = strstr(name, "pre-") != NULL;
    if (strstr(name, "decrement"))
        return before ? PRE_DECREMENT : POST_DECREMENT;
    return before ? PRE_INCREMENT : POST_INCREMENT;
}

int main(void)
{
    Model model = {.sp = 99};
    for (Step step; step_read(&step);) {
        int value = 0;
        if (step_is(&step, "reset"))
            model_reset(&model, convention_named(step.rest));
        else if (step_is(&step, "push"))
            stackgrade_report("%s", model_push(&model, step.number) ? "" : "full, ");
        else if (model_pop(&model, &value))
            stackgrade_report("%d, ", value);
        else
            stackgrade_report("empty, ");
        stackgrade_report("sp %d, cells", model.sp);
        for (int i = 0; i < CELLS; i++)
            stackgrade_report(" %d", model.cells[i]);
        stackgrade_report("\n");
    }
    return 0;
}
