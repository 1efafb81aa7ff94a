/* The strings that explain a TestResult, listed once for copying, clearing and JSON. */
#pragma once

#include "result/result.h"

typedef struct {
    const char *key;
    gsize offset;
} Evidence;

#define EVIDENCE(member)                                                                           \
    {                                                                                              \
        G_STRINGIFY(member), offsetof(TestResult, member)                                          \
    }
static const Evidence evidence_fields[] = {
    EVIDENCE(message),  EVIDENCE(cause),  EVIDENCE(file),   EVIDENCE(source_line), EVIDENCE(input),
    EVIDENCE(expected), EVIDENCE(actual), EVIDENCE(detail), EVIDENCE(hint),        {0},
};

static inline char **evidence_of(const TestResult *test, const Evidence *evidence)
{
    return (char **)G_STRUCT_MEMBER_P(test, evidence->offset);
}
