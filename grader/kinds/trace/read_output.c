#include "kinds/trace/read_output.h"

#include "kinds/sheet/answer.h"

/* The recursive call on whose behalf an event happens, perhaps in a helper; or NULL. */
static const Call *owner_of(const Reading *reading, const Event *event)
{
    const Call *call = event->call;
    while (call && !reading_is_recursive(reading, call))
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
        if (event->type == EVENT_CALL && reading_is_recursive(reading, event->call))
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
        if (!(reading->flaws & FLAW_NO_BASE_FRAME && reading_is_base_case(reading, owner)))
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

char *read_output(const Reading *reading)
{
    return reading->flaws & FLAW_SHARED_VARIABLES ? shared_output_text(reading)
                                                  : output_text(reading);
}
