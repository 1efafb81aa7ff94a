#pragma once

#include "kinds/trace/reading.h"

#define AT_DEEPEST "deepest"
#define AT_RETURN "return"

typedef struct {
    const char *at; /* one of the two above, or a label */
    guint visit;
} Moment;

/* The event at which a moment comes in the true run. FALSE where it never does. */
gboolean read_moment(const Reading *reading, const Moment *moment, guint *event);
/* The frames then, as a new answer; NULL where it never comes. */
char *read_stack(const Reading *reading, const Moment *moment);
guint read_depth(const Reading *reading);
