#include "kinds/trace/query.h"

#include "kinds/trace/read_output.h"

static guint count_calls(const Reading *reading)
{
    guint count = 0;
    for (EACH_EVENT(i, reading))
        count += reading_call_at(reading, i, EVENT_CALL) != NULL;
    return count;
}

/* That of the first outermost call; or, where a return unwinds it, what that return gives. */
static char *result_text(const Reading *reading)
{
    const Call *outermost = NULL, *returned = NULL;
    for (EACH_EVENT(i, reading)) {
        outermost = outermost ? outermost : reading_call_at(reading, i, EVENT_CALL);
        if (outermost && i >= outermost->end)
            break;
        if (outermost && reading_call_at(reading, i, EVENT_RETURN))
            returned = reading_call_at(reading, i, EVENT_RETURN);
    }
    if (!returned || (!reading->flaws && returned != outermost))
        return NULL;
    return recording_result_text(reading->recording, returned);
}

static char *list_text(const Reading *reading, Ask ask)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (EACH_EVENT(i, reading)) {
        const Event *event = recording_event(reading->recording, i);
        const Call *call = ask == ASK_RESULTS ? reading_call_at(reading, i, EVENT_RETURN) : NULL;
        g_autofree char *result = call ? recording_result_text(reading->recording, call) : NULL;
        if (result)
            g_string_append_printf(text, ", %s", result);
        for (guint j = 0;
             ask == ASK_LABELS && event->type == EVENT_MARK && j < event->mark->labels->len; j++)
            g_string_append_printf(text, ", %s", (const char *)event->mark->labels->pdata[j]);
    }
    return text->len ? g_strdup(text->str + 2) : NULL;
}

char *query_answer(const Query *query, Reading *reading, Flaws flaws)
{
    reading->flaws = flaws;
    switch (query->ask) {
    case ASK_OUTPUT:
        return read_output(reading);
    case ASK_CALLS:
        return g_strdup_printf("%u", count_calls(reading));
    case ASK_DEPTH:
        return g_strdup_printf("%u", flaws & FLAW_KEEPS_FRAMES ? count_calls(reading)
                                                               : read_depth(reading));
    case ASK_RESULT:
        return result_text(reading);
    case ASK_STACK:
        return read_stack(reading, &query->moment);
    default:
        return list_text(reading, query->ask);
    }
}
