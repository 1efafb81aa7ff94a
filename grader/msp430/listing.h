#pragma once

#include "msp430/image.h"

/* Each line of the source beside its address, words and cycles, then the symbols. The source's
 * bytes are left as they are. The caller frees the text. */
char *msp430_listing(const Msp430Image *image);
