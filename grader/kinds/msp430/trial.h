/* One run while it is being judged, and the telling of its wrong result. */
#pragma once

#include "kinds/msp430/judge.h"
#include "msp430/explain/findings.h"

enum {
    MOST_REMARKS = 3
};

/* It owns nothing. */
typedef struct {
    Runner *runner;
    const TaskTest *test;
    TestResult *row;
    RunIndex at;
    const Msp430Cpu *cpu;
    uint8_t *results;
    const uint8_t *key;
} Trial;

/* Adds the first few findings that are no faults. */
void row_add_notes(TestResult *row, const GPtrArray *findings);
/* Fails the row on the place at `offset` of the results. The trial's CPU is then used up. */
void trial_fail_on_result(const Trial *trial, const Place *place, unsigned offset);
