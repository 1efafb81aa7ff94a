#pragma once

#include "course/kind.h"

extern const Kind trace_kind;
