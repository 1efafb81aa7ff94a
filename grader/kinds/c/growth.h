/* A test that runs at several sizes, and bounds how work and depth grow with them. */
#pragma once

#include "kinds/c/model.h"

/* NULL for no spec. Reports through spec_fail; g_free frees the result. */
Growth *growth_read(const Spec *spec);
