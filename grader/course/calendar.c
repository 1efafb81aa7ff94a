#include "course/calendar.h"

static char *group(const GMatchInfo *match, int number, const char *fallback)
{
    g_autofree char *text = g_match_info_fetch(match, number);
    return g_strdup(text && *text ? text : fallback);
}

GDateTime *calendar_parse(const char *text, GTimeZone *zone, CalendarEnd end)
{
    static GRegex *form;
    if (!form)
        form = g_regex_new("^([12]\\d{3}-\\d\\d-\\d\\d)"
                           "(?:[T ] *(\\d?\\d:\\d\\d)(:\\d\\d)? *(Z|[-+]\\d\\d:?\\d\\d)?)?$",
                           G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, text, 0, &match))
        return NULL;
    gboolean last = end == CALENDAR_LAST_SECOND;
    g_autofree char *date = group(match, 1, "");
    g_autofree char *minute = group(match, 2, last ? "23:59" : "00:00");
    g_autofree char *second = group(match, 3, last ? ":59" : ":00");
    g_autofree char *offset = group(match, 4, "");
    g_autofree char *whole =
        g_strconcat(date, minute[1] == ':' ? "T0" : "T", minute, second, offset, NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole, zone);
    return time ? g_date_time_to_timezone(time, zone) : NULL;
}

GDateTime *calendar_read(const Spec *node, GTimeZone *zone, CalendarEnd end)
{
    const char *text = spec_text(node, NULL);
    GDateTime *time = text ? calendar_parse(text, zone, end) : NULL;
    if (text && !time)
        spec_fail(node, CALENDAR_EXPECTED);
    return time;
}

static GDateTime *in_zone(gint64 time, GTimeZone *zone)
{
    g_autoptr(GDateTime) universal = g_date_time_new_from_unix_utc(time);
    return g_date_time_to_timezone(universal, zone);
}

char *calendar_text(gint64 time, GTimeZone *zone)
{
    g_autoptr(GDateTime) local = in_zone(time, zone);
    return g_date_time_format(local, "%F %T %Z");
}

gint64 calendar_add_days(gint64 time, int days, GTimeZone *zone)
{
    if (days == 0)
        return time;
    g_autoptr(GDateTime) local = in_zone(time, zone);
    g_autoptr(GDateTime) later = g_date_time_add_days(local, days);
    return g_date_time_to_unix(later);
}

gint64 calendar_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}
