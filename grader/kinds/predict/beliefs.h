/* Wrong ideas of how the hardware stack works, each as a stack that the CPU can run on. */
#pragma once

#include "msp430/cpu/cpu.h"

typedef struct {
    const char *name, *explanation;
    int step;         /* what a push adds to SP */
    bool write_first; /* a push writes, then moves SP */
    bool queue, erases, returns_to_call;
} Belief;

/* Ends with a zeroed row. */
extern const Belief all_beliefs[];

/* Makes a CPU that is ready to run behave as believed, for as long as the result lives. */
typedef struct BelievedStack BelievedStack;
BelievedStack *believed_stack_new(const Belief *belief, Msp430Cpu *cpu);
void believed_stack_free(BelievedStack *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BelievedStack, believed_stack_free)
