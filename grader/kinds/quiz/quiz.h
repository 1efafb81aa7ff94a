#pragma once

#include "course/kind.h"

extern const Kind quiz_kind;
