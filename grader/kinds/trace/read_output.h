#pragma once

#include "kinds/trace/reading.h"

/* What the program prints, as a new answer. */
char *read_output(const Reading *reading);
