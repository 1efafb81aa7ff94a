/* Unpacks zip, tar, 7z and rar archives that nobody has vouched for. */
#pragma once

#include "base/error.h"

typedef struct {
    guint64 bytes; /* of all files together */
    guint entries;
    guint64 file_bytes;      /* a larger file keeps its size, but is left as a hole */
    gboolean keeps_archives; /* whole, whatever their size */
} UnpackLimits;

/* For one student's archive. */
extern const UnpackLimits unpack_submission_limits;

gboolean unpack_is_archive_name(const char *name);
/* New: the name without .zip, .tar.gz and the like. */
char *unpack_stem(const char *name);

/* Writes only under `folder`, which it makes. A link becomes one that leads nowhere. An archive
 * that is damaged, locked or past a limit is an ERROR_SUBMISSION; an ERROR_INPUT is no archive. */
gboolean unpack_archive(const char *path, const char *folder, const UnpackLimits *limits,
                        GError **error);
