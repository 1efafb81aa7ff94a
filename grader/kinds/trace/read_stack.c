#include "kinds/trace/read_stack.h"

#include "kinds/trace/read_frame.h"

/* Under one frame for all calls, a call has none while its function already has one. */
static gboolean has_own_frame(const Reading *reading, const Call *call)
{
    for (const Call *caller = call->caller; caller && reading->flaws & FLAW_ONE_FRAME;
         caller = caller->caller)
        if (caller->function == call->function)
            return FALSE;
    return reading_shows(reading, call);
}

/* The greatest depth, and the event that first reaches it. */
static guint find_deepest(const Reading *reading, guint *deepest_event)
{
    g_autofree guint *depths = g_new0(guint, LOG_MOST_DEPTH + 2);
    guint deepest = 0;
    for (EACH_EVENT(i, reading)) {
        const Event *event = recording_event(reading->recording, i);
        if (event->type != EVENT_CALL)
            continue;
        guint depth = depths[event->call->depth - 1] + has_own_frame(reading, event->call);
        depths[event->call->depth] = depth;
        if (depth > deepest)
            *deepest_event = i;
        deepest = MAX(deepest, depth);
    }
    return deepest;
}

guint read_depth(const Reading *reading)
{
    guint event;
    return find_deepest(reading, &event);
}

/* Only a student who leaves out frames takes another event for the moment. */
static gboolean find_moment(Reading reading, const Moment *moment, Flaws flaws, guint *found)
{
    reading.flaws = flaws & FLAW_NO_BASE_FRAME;
    if (strcmp(moment->at, AT_DEEPEST) == 0)
        return find_deepest(&reading, found) > 0;
    gboolean at_return = strcmp(moment->at, AT_RETURN) == 0;
    guint visits = 0;
    for (EACH_EVENT(i, &reading)) {
        const Event *event = recording_event(reading.recording, i);
        *found = i;
        visits += at_return ? reading_call_at(&reading, i, EVENT_RETURN) != NULL
                            : event->type == EVENT_MARK && mark_has_label(event->mark, moment->at);
        if (visits == moment->visit)
            return TRUE;
    }
    return FALSE;
}

gboolean read_moment(const Reading *reading, const Moment *moment, guint *event)
{
    return find_moment(*reading, moment, 0, event);
}

static gboolean is_skipped(const Reading *reading, guint event)
{
    guint index = 0;
    while (index < event)
        index = reading_next_event(reading, index);
    return index > event;
}

static const Call *latest_of_its_function(const GPtrArray *stack, const Call *call)
{
    for (guint i = stack->len; i-- > 0;)
        if (((const Call *)stack->pdata[i])->function == call->function)
            return stack->pdata[i];
    return call;
}

char *read_stack(const Reading *reading, const Moment *moment)
{
    Flaws flaws = reading->flaws;
    guint event = 0;
    if (!find_moment(*reading, moment, flaws, &event))
        return NULL;
    recording_seek(reading->recording, event);
    const GPtrArray *stack = reading->recording->stack;
    gboolean unwound = is_skipped(reading, event), shares = flaws & FLAW_SHARED_VARIABLES;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < stack->len; i++) {
        const Call *call = stack->pdata[flaws & FLAW_TOP_FIRST ? stack->len - 1 - i : i];
        const Call *latest = latest_of_its_function(stack, call);
        if (!reading_shows(reading, call) || (unwound && reading_is_recursive(reading, call)) ||
            (flaws & FLAW_ONE_FRAME && (shares ? !has_own_frame(reading, call) : latest != call)))
            continue;
        g_autofree char *frame = read_frame(reading, call, shares ? latest : call);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", frame);
    }
    return g_strdup(text->len ? text->str : "empty");
}
