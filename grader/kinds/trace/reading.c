/* A mistake is a different way to read the same events: some frames are not counted, some events
 * are skipped, output is put in another order, or a field is taken from another frame. Nothing here
 * knows any one program. Mistakes about recursion touch only the functions that this run showed to
 * be on a cycle of calls; a base case is a call of one that calls none of them. */
#include "kinds/trace/reading.h"

#include "callstack/value.h"
#include "kinds/sheet/answer.h"
#include "kinds/trace/frames.h"

enum {
    LONGEST_CYCLE = 32
};

struct Reading {
    Recording *recording;
    const FrameModel *model;
    GHashTable *recursive; /* of Function */
    GHashTable *recursing; /* of Call: those that call a recursive function */
    Flaws flaws;           /* of the answer in the making */
};

gboolean frame_model_shows(const FrameModel *model, const Function *function)
{
    return function->file &&
           (!model->functions[0] ||
            g_strv_contains((const char *const *)model->functions, function->name));
}

static gboolean is_recursive(const Reading *reading, const Call *call)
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
        if (is_recursive(reading, call))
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

static gboolean is_shown(const Reading *reading, const Call *call)
{
    if (reading->flaws & FLAW_NO_BASE_FRAME && is_recursive(reading, call) &&
        !g_hash_table_contains(reading->recursing, call))
        return FALSE;
    return reading->flaws & FLAW_COUNTS_ALL || frame_model_shows(reading->model, call->function);
}

static const Call *start_of_recursion(const Reading *reading, const Call *call)
{
    while (is_recursive(reading, call->caller))
        call = call->caller;
    return call;
}

/* The event that the student takes to follow this one. To one for whom a return unwinds everything,
 * that is the return of the recursion's first call. */
static guint next_event(const Reading *reading, guint index)
{
    const Event *event = recording_event(reading->recording, index);
    if (event->type != EVENT_RETURN || !is_recursive(reading, event->call))
        return index + 1;
    gboolean unwinds = reading->flaws & FLAW_UNWINDS_AT_ONCE ||
                       (reading->flaws & FLAW_UNWINDS_AFTER_ONE &&
                        g_hash_table_contains(reading->recursing, event->call));
    return unwinds ? start_of_recursion(reading, event->call)->end : index + 1;
}

#define EACH_EVENT(index, reading)                                                                 \
    guint index = 0;                                                                               \
    index < (reading)->recording->events->len;                                                     \
    index = next_event(reading, index)

static const Call *shown_call_at(const Reading *reading, guint index, EventType type)
{
    const Event *event = recording_event(reading->recording, index);
    return event->type == type && is_shown(reading, event->call) ? event->call : NULL;
}

static guint count_calls(const Reading *reading)
{
    guint count = 0;
    for (EACH_EVENT(i, reading))
        count += shown_call_at(reading, i, EVENT_CALL) != NULL;
    return count;
}

/* Under one frame for all calls, a call has none while its function already has one. */
static gboolean has_own_frame(const Reading *reading, const Call *call)
{
    for (const Call *caller = call->caller; caller && reading->flaws & FLAW_ONE_FRAME;
         caller = caller->caller)
        if (caller->function == call->function)
            return FALSE;
    return is_shown(reading, call);
}

/* The greatest depth, and the event that first reaches it. */
static guint find_deepest(const Reading *reading, guint *moment)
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
            *moment = i;
        deepest = MAX(deepest, depth);
    }
    return deepest;
}

static gboolean find_moment(Reading *reading, const Query *query, Flaws flaws, guint *moment)
{
    gboolean at_deepest = strcmp(query->at, AT_DEEPEST) == 0;
    gboolean at_return = strcmp(query->at, AT_RETURN) == 0;
    reading->flaws = flaws & FLAW_NO_BASE_FRAME;
    if (at_deepest)
        return find_deepest(reading, moment) > 0;
    guint visits = 0;
    for (EACH_EVENT(i, reading)) {
        const Event *event = recording_event(reading->recording, i);
        *moment = i;
        visits += at_return ? shown_call_at(reading, i, EVENT_RETURN) != NULL
                            : event->type == EVENT_MARK && mark_has_label(event->mark, query->at);
        if (visits == query->visit)
            return TRUE;
    }
    return FALSE;
}

gboolean reading_moment(Reading *reading, const Query *query, guint *event)
{
    return find_moment(reading, query, 0, event);
}

static const char *find_value(const GArray *bindings, const char *name, const Function *function)
{
    const char *value = NULL;
    for (guint i = 0; i < bindings->len; i++) {
        const Binding *binding = &g_array_index(bindings, Binding, i);
        const char *owner = binding->variable->function;
        if (strcmp(binding->variable->name, name) == 0 &&
            (!owner || strcmp(owner, function->name) == 0))
            value = binding->value;
    }
    return value;
}

static char *variable_text(const Reading *reading, const Call *call, const char *name)
{
    g_autoptr(GArray) locals = recording_locals(reading->recording, call);
    const char *value = find_value(locals, name, call->function);
    if (value)
        return g_strdup(value);
    for (guint i = 0; i < call->function->variables->len; i++)
        if (strcmp(g_array_index(call->function->variables, Variable, i).name, name) == 0)
            return g_strdup("?");
    g_autoptr(GArray) globals = recording_globals(reading->recording);
    value = find_value(globals, name, call->function);
    return g_strdup(value ? value : FRAMES_ABSENT);
}

static const Call *latest_of_its_function(const Recording *recording, const Call *call)
{
    for (guint i = recording->stack->len; i-- > 0;)
        if (((const Call *)recording->stack->pdata[i])->function == call->function)
            return recording->stack->pdata[i];
    return call;
}

static char *field_text(const Reading *reading, const Call *call, const char *field)
{
    const Recording *recording = reading->recording;
    gboolean is_result = strcmp(field, "result") == 0, is_return = strcmp(field, "return") == 0;
    if (strcmp(field, "function") == 0)
        return g_strdup(call->function->name);
    if ((is_return && !call->site) || (is_result && !call->function->has_result))
        return g_strdup(FRAMES_ABSENT);
    if (is_return)
        return spot_text(reading->flaws & FLAW_RETURNS_TO_CALL ? call->site->own
                                                               : call_return_spot(call));
    if (is_result)
        return call->last + 1 == recording->present || reading->flaws & FLAW_EARLY_RESULTS
                   ? value_of_result(recording, call)
                   : g_strdup("?");
    return variable_text(
        reading,
        reading->flaws & FLAW_SHARED_VARIABLES ? latest_of_its_function(recording, call) : call,
        field);
}

static char *frame_text(const Reading *reading, const Call *call)
{
    GString *text = g_string_new(NULL);
    for (GStrv field = reading->model->fields; *field; field++) {
        g_autofree char *value = field_text(reading, call, *field);
        g_string_append_printf(text, "%c%s", text->len ? ',' : '(', value);
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

static gboolean is_skipped(const Reading *reading, guint event)
{
    guint index = 0;
    while (index < event)
        index = next_event(reading, index);
    return index > event;
}

static char *stack_text(Reading *reading, const Query *query)
{
    Flaws flaws = reading->flaws;
    guint moment = 0;
    if (!find_moment(reading, query, flaws, &moment))
        return NULL;
    reading->flaws = flaws;
    recording_seek(reading->recording, moment);
    const GPtrArray *stack = reading->recording->stack;
    gboolean unwound = is_skipped(reading, moment);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < stack->len; i++) {
        const Call *call = stack->pdata[flaws & FLAW_TOP_FIRST ? stack->len - 1 - i : i];
        if (!is_shown(reading, call) || (unwound && is_recursive(reading, call)) ||
            (flaws & FLAW_ONE_FRAME &&
             (flaws & FLAW_SHARED_VARIABLES
                  ? !has_own_frame(reading, call)
                  : latest_of_its_function(reading->recording, call) != call)))
            continue;
        g_autofree char *frame = frame_text(reading, call);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", frame);
    }
    return g_strdup(text->len ? text->str : "empty");
}

/* The recursive call on whose behalf an event happens, perhaps in a helper; or NULL. */
static const Call *owner_of(const Reading *reading, const Event *event)
{
    const Call *call = event->call;
    while (call && !is_recursive(reading, call))
        call = call->caller;
    return call;
}

/* Some output, and where the student takes it to come. */
typedef struct {
    guint order, event;
} Piece;

static int compare_pieces(gconstpointer a, gconstpointer b)
{
    const Piece *first = a, *second = b;
    return first->order != second->order ? (int)first->order - (int)second->order
                                         : (int)first->event - (int)second->event;
}

/* Puts in the place of each of a frame's arguments the value that the latest call gave it. */
static void add_with_shared_values(const Reading *reading, GString *out, const Event *event,
                                   const Call *owner, const GArray *latest)
{
    g_autofree char *printed = g_strndup(reading->recording->output->str + event->output_start,
                                         event->output_end - event->output_start);
    g_auto(GStrv) parts = g_regex_split_simple("(-?\\d+)", printed, G_REGEX_RAW, 0);
    g_autoptr(GArray) own = recording_locals(reading->recording, owner);
    for (GStrv part = parts; *part; part++) {
        const char *text = *part;
        for (guint i = 0; i < own->len && i < latest->len; i++)
            if (g_array_index(own, Binding, i).variable->is_parameter &&
                strcmp(g_array_index(own, Binding, i).value, *part) == 0)
                text = g_array_index(latest, Binding, i).value;
        g_string_append(out, text);
    }
}

static char *shared_output_text(const Reading *reading)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GHashTable) latest =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (EACH_EVENT(i, reading)) {
        const Event *event = recording_event(reading->recording, i);
        const Call *owner = event->type == EVENT_OUTPUT ? owner_of(reading, event) : NULL;
        recording_seek(reading->recording, i);
        if (event->type == EVENT_CALL && is_recursive(reading, event->call))
            g_hash_table_insert(latest, (gpointer)event->call->function,
                                recording_locals(reading->recording, event->call));
        else if (owner)
            add_with_shared_values(reading, out, event, owner,
                                   g_hash_table_lookup(latest, owner->function));
        else
            g_string_append_len(out, reading->recording->output->str + event->output_start,
                                (gssize)(event->output_end - event->output_start));
    }
    return answer_format_text(out->str, out->len);
}

static char *output_text(const Reading *reading)
{
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    for (EACH_EVENT(i, reading)) {
        const Event *event = recording_event(reading->recording, i);
        if (event->type != EVENT_OUTPUT)
            continue;
        const Call *owner = owner_of(reading, event);
        Piece piece = {i, i};
        if (owner && reading->flaws & FLAW_PRINTS_GOING_DOWN)
            piece.order = owner->first;
        if (owner && reading->flaws & FLAW_PRINTS_COMING_BACK)
            piece.order = owner->end - 1;
        if (!owner || !(reading->flaws & FLAW_NO_BASE_FRAME) ||
            g_hash_table_contains(reading->recursing, owner))
            g_array_append_val(pieces, piece);
    }
    g_array_sort(pieces, compare_pieces);
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < pieces->len; i++) {
        const Event *event =
            recording_event(reading->recording, g_array_index(pieces, Piece, i).event);
        g_string_append_len(out, reading->recording->output->str + event->output_start,
                            (gssize)(event->output_end - event->output_start));
    }
    return answer_format_text(out->str, out->len);
}

/* That of the first outermost call; or, where a return unwinds it, what that return gives. */
static char *result_text(const Reading *reading)
{
    const Call *outermost = NULL, *returned = NULL;
    for (EACH_EVENT(i, reading)) {
        outermost = outermost ? outermost : shown_call_at(reading, i, EVENT_CALL);
        if (outermost && i >= outermost->end)
            break;
        if (outermost && shown_call_at(reading, i, EVENT_RETURN))
            returned = shown_call_at(reading, i, EVENT_RETURN);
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
        const Call *call = ask == ASK_RESULTS ? shown_call_at(reading, i, EVENT_RETURN) : NULL;
        g_autofree char *result = call ? recording_result_text(reading->recording, call) : NULL;
        if (result)
            g_string_append_printf(text, ", %s", result);
        for (guint j = 0;
             ask == ASK_LABELS && event->type == EVENT_MARK && j < event->mark->labels->len; j++)
            g_string_append_printf(text, ", %s", (const char *)event->mark->labels->pdata[j]);
    }
    return text->len ? g_strdup(text->str + 2) : NULL;
}

char *reading_answer(Reading *reading, const Query *query, Flaws flaws)
{
    guint moment;
    reading->flaws = flaws;
    switch (query->ask) {
    case ASK_OUTPUT:
        return flaws & FLAW_SHARED_VARIABLES ? shared_output_text(reading) : output_text(reading);
    case ASK_CALLS:
        return g_strdup_printf("%u", count_calls(reading));
    case ASK_DEPTH:
        return g_strdup_printf("%u", flaws & FLAW_KEEPS_FRAMES ? count_calls(reading)
                                                               : find_deepest(reading, &moment));
    case ASK_RESULT:
        return result_text(reading);
    case ASK_STACK:
        return stack_text(reading, query);
    default:
        return list_text(reading, query->ask);
    }
}
