/* Linked MSP430 programs in ELF. */
#pragma once

#include "base/fileset.h"
#include "msp430/image.h"

bool msp430_elf_detect(const File *file);
/* Stores the file's bytes and symbols in the image. Fails with an ERROR_SUBMISSION. */
gboolean msp430_elf_read(const File *file, Msp430Image *image, GError **error);
