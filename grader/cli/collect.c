#include "cli/class_run.h"

static int run_collect(const Invocation *invocation, GError **error)
{
    g_auto(ClassRun) run = {0};
    return class_run_collect(&run, "collect", invocation, error) && run.failures == 0 ? 0
                                                                                      : ERROR_HOST;
}

const Command collect_command = {
    .name = "collect",
    .arguments = "SOURCE --out DIR",
    .least_arguments = 1,
    .most_arguments = 1,
    .summary = "Fetch a class's work and record what was there when, without grading",
    .common = CLASS_RUN_COMMON,
    .options = class_run_options,
    .run = run_collect,
};
