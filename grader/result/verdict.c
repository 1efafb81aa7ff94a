#include "result/verdict.h"

const char *const verdict_names[VERDICT_COUNT + 1] = {
    [VERDICT_PASSED] = "passed",
    [VERDICT_MISSING] = "missing",
    [VERDICT_BUILD_ERROR] = "build-error",
    [VERDICT_WRONG_ANSWER] = "wrong-answer",
    [VERDICT_INFINITE_RECURSION] = "infinite-recursion",
    [VERDICT_STACK_OVERFLOW] = "stack-overflow",
    [VERDICT_STACK_UNDERFLOW] = "stack-underflow",
    [VERDICT_STACK_IMBALANCE] = "stack-imbalance",
    [VERDICT_MEMORY_ERROR] = "memory-error",
    [VERDICT_MEMORY_LEAK] = "memory-leak",
    [VERDICT_UNDEFINED_BEHAVIOUR] = "undefined-behaviour",
    [VERDICT_CRASH] = "crash",
    [VERDICT_TIME_LIMIT] = "time-limit",
    [VERDICT_MEMORY_LIMIT] = "memory-limit",
    [VERDICT_OUTPUT_LIMIT] = "output-limit",
    [VERDICT_FORBIDDEN] = "forbidden",
    [VERDICT_RULE_BROKEN] = "rule-broken",
    [VERDICT_GRADER_ERROR] = "grader-error",
};

Verdict verdict_from_name(const char *name)
{
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (g_strcmp0(name, verdict_names[verdict]) == 0)
            return verdict;
    return VERDICT_GRADER_ERROR;
}
