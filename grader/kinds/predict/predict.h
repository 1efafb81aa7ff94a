#pragma once

#include "course/kind.h"

extern const Kind predict_kind;
