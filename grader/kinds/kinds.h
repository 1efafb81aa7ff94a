#pragma once

#include "course/kind.h"

/* Every kind of exercise, ending with NULL. */
extern const Kind *const all_kinds[];
