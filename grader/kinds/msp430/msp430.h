#pragma once

#include "course/kind.h"

extern const Kind msp430_kind;
