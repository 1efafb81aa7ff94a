#pragma once

#include "course/kind.h"

extern const Kind tests_kind;
