/* A mistake is a different way to read the same events: some frames are not counted, some events
 * are skipped, output is put in another order, or a field is taken from another frame. Nothing here
 * knows any one program. Mistakes about recursion touch only the functions that this run showed to
 * be on a cycle of calls; a base case is a call of one that calls none of them. */
#include "kinds/trace/reading.h"

enum {
    LONGEST_CYCLE = 32
};

gboolean frame_model_shows(const FrameModel *model, const Function *function)
{
    return function->file &&
           (!model->functions[0] ||
            g_strv_contains((const char *const *)model->functions, function->name));
}

gboolean reading_is_recursive(const Reading *reading, const Call *call)
{
    return call && g_hash_table_contains(reading->recursive, call->function);
}

static void find_cycle(Reading *reading, const Call *call)
{
    const Call *earlier = call->caller;
    while (earlier && earlier->function != call->function &&
           call->depth - earlier->depth < LONGEST_CYCLE)
        earlier = earlier->caller;
    for (const Call *member = call;
         earlier && earlier->function == call->function && member != earlier;
         member = member->caller)
        g_hash_table_add(reading->recursive, (gpointer)member->function);
}

Reading *reading_new(Recording *recording, const FrameModel *model)
{
    Reading *reading = g_new(Reading, 1);
    *reading =
        (Reading){recording, model, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < recording->calls->len; i++)
        find_cycle(reading, recording->calls->pdata[i]);
    for (guint i = 0; i < recording->calls->len; i++) {
        const Call *call = recording->calls->pdata[i];
        if (reading_is_recursive(reading, call))
            g_hash_table_add(reading->recursing, call->caller);
    }
    return reading;
}

void reading_free(Reading *reading)
{
    g_hash_table_unref(reading->recursive);
    g_hash_table_unref(reading->recursing);
    g_free(reading);
}

gboolean reading_is_base_case(const Reading *reading, const Call *call)
{
    return reading_is_recursive(reading, call) && !g_hash_table_contains(reading->recursing, call);
}

gboolean reading_shows(const Reading *reading, const Call *call)
{
    if (reading->flaws & FLAW_NO_BASE_FRAME && reading_is_base_case(reading, call))
        return FALSE;
    if (reading->flaws & FLAW_NO_MAIN_FRAME && !call->caller)
        return FALSE;
    return reading->flaws & FLAW_COUNTS_ALL || frame_model_shows(reading->model, call->function);
}

static const Call *start_of_recursion(const Reading *reading, const Call *call)
{
    while (reading_is_recursive(reading, call->caller))
        call = call->caller;
    return call;
}

/* To one for whom a return unwinds everything, it is the event after the recursion's first call. */
guint reading_next_event(const Reading *reading, guint index)
{
    const Event *event = recording_event(reading->recording, index);
    if (event->type != EVENT_RETURN || !reading_is_recursive(reading, event->call))
        return index + 1;
    gboolean unwinds =
        reading->flaws & FLAW_UNWINDS_AT_ONCE ||
        (reading->flaws & FLAW_UNWINDS_AFTER_ONE && !reading_is_base_case(reading, event->call));
    return unwinds ? start_of_recursion(reading, event->call)->end : index + 1;
}

const Call *reading_call_at(const Reading *reading, guint index, EventType type)
{
    const Event *event = recording_event(reading->recording, index);
    return event->type == type && reading_shows(reading, event->call) ? event->call : NULL;
}
