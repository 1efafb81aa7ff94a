/* Follows assembled code from an address without running it. */
#pragma once

#include "msp430/image.h"

typedef struct {
    unsigned instructions; /* that can be reached */
    bool returns;          /* a RET or RETI can */
    bool opaque;           /* a computed jump or call, or data, may lead anywhere */
} Msp430Flow;

/* The addresses of those instructions are added to the empty set `reached`, if it is not NULL. */
Msp430Flow msp430_flow(const Msp430Image *image, uint16_t start, bool into_calls,
                       GHashTable *reached);
