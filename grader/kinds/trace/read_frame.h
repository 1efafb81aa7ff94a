#pragma once

#include "kinds/trace/reading.h"

/* A call's frame at the present event, as a new text: (2,a3,?). Its variables are `holder`'s. */
char *read_frame(const Reading *reading, const Call *call, const Call *holder);
