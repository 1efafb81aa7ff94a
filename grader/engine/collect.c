#include "engine/collect.h"

#include "base/pool.h"
#include "course/calendar.h"
#include "engine/sighting.h"
#include "gradebook/students.h"

typedef struct {
    Gradebook *book;
    const Collecting *job;
    GPtrArray *earlier; /* for each entry, an array of Collection; workers cannot ask the book */
    CollectTally *tally;
} Collector;

static json_t *look(guint index, gpointer data, GError **error)
{
    const Collector *collector = data;
    return sighting_make(collector->job, collector->job->entries->pdata[index],
                         collector->earlier->pdata[index], error);
}

static gboolean record(guint index, json_t *sighting, const GError *failure, gpointer data,
                       GError **error)
{
    const Collector *collector = data;
    CollectTally *tally = collector->tally;
    const char *owner = students_owner(collector->job->entries->pdata[index]);
    gradebook_begin(collector->book);
    students_set_problem(collector->book, owner, failure ? failure->message : NULL);
    if (failure) {
        g_ptr_array_add(tally->failures, g_strdup_printf("%s: %s", owner, failure->message));
    } else {
        tally->collected++;
        tally->differing += sighting_store(collector->book, owner, sighting);
    }
    collector->job->progress("Collecting", tally->collected + tally->failures->len,
                             collector->job->entries->len);
    return gradebook_commit(collector->book, error);
}

static gboolean check_order(const Collecting *job, const GArray *earlier, GError **error)
{
    gint64 last = earlier->len > 0 ? g_array_index(earlier, Collection, earlier->len - 1).last : 0;
    if (!job->at || job->at >= last)
        return TRUE;
    g_autofree char *time = calendar_text(last, job->course->timezone);
    return error_set(error, ERROR_INPUT,
                     "--collected-at is before a collection that is already recorded, at %s", time);
}

gboolean collect_class(Gradebook *book, const Collecting *job, CollectTally *tally, GError **error)
{
    *tally = (CollectTally){.failures = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 16);
    g_autoptr(GPtrArray) earlier = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < job->entries->len; i++) {
        g_ptr_array_add(earlier,
                        collections_load(book, students_owner(job->entries->pdata[i]), strings));
        if (!check_order(job, earlier->pdata[i], error))
            return FALSE;
    }
    job->progress("Collecting", 0, job->entries->len);
    Collector collector = {book, job, earlier, tally};
    return gradebook_check(book, error) &&
           pool_run(job->entries->len, job->jobs, look, record, &collector, error);
}
