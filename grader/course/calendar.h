/* Times as a course's people write and read them. A time is in Unix seconds. */
#pragma once

#include "course/spec.h"

/* Which second "2027-03-14" or "2027-03-14 23:59" stands for. */
typedef enum {
    CALENDAR_FIRST_SECOND,
    CALENDAR_LAST_SECOND
} CalendarEnd;

#define CALENDAR_EXPECTED "expected a date and time such as 2027-03-14 23:59"

/* In `zone`, unless the text has an offset of its own. New, or NULL when it is no time. */
GDateTime *calendar_parse(const char *text, GTimeZone *zone, CalendarEnd end);
/* The same for a value in a spec, reporting through spec_fail. */
GDateTime *calendar_read(const Spec *node, GTimeZone *zone, CalendarEnd end);

/* "2027-03-14 23:59:59 CET", the caller's. */
char *calendar_text(gint64 time, GTimeZone *zone);
/* The same time on the clock `days` later, which daylight saving may bring nearer or farther. */
gint64 calendar_add_days(gint64 time, int days, GTimeZone *zone);
gint64 calendar_now(void);
