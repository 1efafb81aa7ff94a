/* Intel HEX. */
#pragma once

#include "base/fileset.h"
#include "msp430/image.h"

bool msp430_hex_detect(const File *file);
/* Stores the file's bytes in the image. Fails with an ERROR_SUBMISSION that has a line and a caret.
 */
gboolean msp430_hex_read(const File *file, Msp430Image *image, GError **error);
/* The caller frees the text. */
char *msp430_hex_write(const Msp430Image *image);
