/* Loads a program from source, Intel HEX or ELF, told apart by content. */
#pragma once

#include "msp430/asm/assembler.h"

/* Either several sources or one image. With no device in the options, an image gets the first one
 * whose memory holds it. Returns NULL with an ERROR_SUBMISSION; the assembler's errors and
 * warnings are appended to `diagnostics`. */
Msp430Image *msp430_load(const FileSet *files, const Msp430AsmOptions *options,
                         GPtrArray *diagnostics, GError **error);
