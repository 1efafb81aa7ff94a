#pragma once

#include "course/kind.h"

extern const Kind c_kind;

/* The `fingerprint` of any kind whose results depend on the compiler. */
gboolean c_fingerprint(const Exercise *exercise, const Attempt *attempt, Digest *digest,
                       GError **error);
