#include "course/assignment.h"

static void assignment_free(gpointer data)
{
    Assignment *assignment = data;
    g_strfreev(assignment->exercises);
    g_clear_pointer(&assignment->opens, g_date_time_unref);
    g_clear_pointer(&assignment->due, g_date_time_unref);
    g_free(assignment);
}

static GDateTime *read_time(const Spec *node, GTimeZone *timezone)
{
    const char *text = spec_text(node, NULL);
    if (!text)
        return NULL;
    g_autofree char *with_seconds = g_strconcat(text, ":00", NULL);
    GDateTime *time = g_date_time_new_from_iso8601(text, timezone);
    if (!time)
        time = g_date_time_new_from_iso8601(with_seconds, timezone);
    if (!time)
        spec_fail(node, "expected a date and time such as 2027-03-14 23:59");
    return time;
}

GPtrArray *assignments_read(const Spec *list, GTimeZone *timezone, const char *const *exercise_ids)
{
    GPtrArray *assignments = g_ptr_array_new_with_free_func(assignment_free);
    for (guint i = 0; i < spec_length(list); i++) {
        const Spec *spec = spec_item(list, i);
        spec_allow(spec, SPEC_KEYS("id", "title", "exercises", "opens", "due"), NULL);
        Assignment *assignment = g_new0(Assignment, 1);
        assignment->id = spec_text(spec_require(spec, "id"), "");
        assignment->title = spec_text(spec_get(spec, "title"), assignment->id);
        assignment->opens = read_time(spec_get(spec, "opens"), timezone);
        assignment->due = read_time(spec_get(spec, "due"), timezone);
        const Spec *exercises = spec_require(spec, "exercises");
        assignment->exercises = g_new0(char *, spec_length(exercises) + 1);
        g_ptr_array_add(assignments, assignment);
        for (guint j = 0; j < spec_length(exercises); j++) {
            const Spec *id = spec_item(exercises, j);
            spec_choice(id, exercise_ids, 0);
            if (assignment_of(assignments, spec_text(id, "")))
                spec_fail(id, "this exercise is already in an assignment");
            assignment->exercises[j] = g_strdup(spec_text(id, ""));
        }
    }
    return assignments;
}

const Assignment *assignment_of(const GPtrArray *assignments, const char *exercise_id)
{
    for (guint i = 0; i < assignments->len; i++) {
        const Assignment *assignment = assignments->pdata[i];
        if (g_strv_contains((const char *const *)assignment->exercises, exercise_id))
            return assignment;
    }
    return NULL;
}
