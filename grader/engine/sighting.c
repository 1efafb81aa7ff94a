/* A repository is read at its head and, for each deadline that has passed since the collection
 * before, at its last commit dated before that deadline: a late edit must not hide punctual work.
 * When the exercises or the deadlines change, the commits of earlier collections are read again,
 * each under its own times. When nothing has changed, no file is read. */
#include "engine/sighting.h"

#include "course/calendar.h"
#include "engine/grade.h"
#include "gradebook/students.h"
#include "gradebook/versions.h"
#include "submission/mirror.h"

typedef struct {
    const Collecting *job;
    const Scopes *scopes;
    const RosterEntry *entry;
    const char *owner;
    const Collection *collection; /* the one that is being read */
    const Collection *earlier;    /* those before it */
    guint earlier_count;
    json_t *versions;
    json_t *files; /* by content */
} Reader;

/* A collection shows that work was absent only if it looked in the same place, and for the same
 * files; a commit can be searched for new ones afterwards. */
static gint64 last_absent(const Reader *reader, const Exercise *exercise)
{
    for (guint i = reader->earlier_count; i-- > 0;) {
        const Collection *before = &reader->earlier[i];
        if (g_str_equal(before->place, reader->collection->place) &&
            (before->revision || scopes_cover(reader->scopes, before, exercise->id)))
            return MIN(before->last, reader->collection->first);
    }
    return 0;
}

static char *content_of(const Exercise *exercise, const FileSet *files, const GError *absence)
{
    g_autoptr(Digest) digest = digest_new("content");
    for (GStrv name = exercise->files; *name; name++)
        digest_add_text(digest, *name);
    digest_add_text(digest, absence ? absence->message : NULL);
    for (guint i = 0; files && i < files->len; i++) {
        digest_add_text(digest, fileset_at(files, i)->path);
        digest_add(digest, fileset_at(files, i)->text, fileset_at(files, i)->size);
    }
    return g_strdup(digest_finish(digest));
}

static json_t *files_to_json(const FileSet *files)
{
    json_t *list = json_array();
    for (guint i = 0; i < files->len; i++) {
        const File *file = fileset_at(files, i);
        g_autofree char *body = g_base64_encode((const guchar *)file->text, file->size);
        json_array_append_new(
            list, json_pack("[oos]", json_text(file->name), json_text(file->path), body));
    }
    return list;
}

static FileSet *files_from_json(json_t *list)
{
    FileSet *files = fileset_new();
    size_t index;
    json_t *item;
    json_array_foreach (list, index, item) {
        const char *name, *path, *encoded;
        json_unpack(item, "[sss]", &name, &path, &encoded);
        gsize size;
        g_autofree guchar *body = g_base64_decode(encoded, &size);
        fileset_add(files, name, path, (const char *)body, (gssize)size);
    }
    return files;
}

/* A starter, while the real work lies elsewhere, is as good as missing, and the report says where.
 */
static FileSet *find_work(const Reader *reader, Submission *submission, const Exercise *exercise,
                          GError **error)
{
    const char *const *ids = (const char *const *)exercise->course->exercise_ids;
    g_autoptr(FileSet) files =
        submission_find(submission, exercise->id, (const char *const *)exercise->files, ids, error);
    if (!files ||
        !grade_is_not_started(exercise, &(Attempt){.student = reader->owner, .files = files}))
        return g_steal_pointer(&files);
    const File *first = fileset_at(files, 0);
    g_autofree char *elsewhere = submission_other_copy(submission, exercise->id, first, ids);
    if (!elsewhere)
        return g_steal_pointer(&files);
    error_set(error, ERROR_SUBMISSION, "%s is still as it was handed out. %s", first->path,
              elsewhere);
    return NULL;
}

/* Only at the newest head does missing work, or an LMS's word, mean anything. */
static gboolean read_exercise(Reader *reader, Submission *submission, const Exercise *exercise,
                              gboolean newest, GError **error)
{
    g_autoptr(GError) absence = NULL;
    g_autoptr(FileSet) files = find_work(reader, submission, exercise, &absence);
    if (!files && error_code(absence) != ERROR_SUBMISSION)
        return error_set(error, ERROR_HOST, "%s", absence->message);
    if (!files && !newest)
        return TRUE;
    g_autofree char *content = content_of(exercise, files, absence);
    if (files && !json_object_get(reader->files, content))
        json_object_set_new(reader->files, content, files_to_json(files));
    gint64 seen = reader->collection->first;
    json_array_append_new(
        reader->versions,
        json_pack("[osoos?IIIIiI]", json_text(exercise->id), content,
                  absence ? json_text(absence->message) : json_null(),
                  json_text(reader->collection->place), submission_commit(submission),
                  (json_int_t)last_absent(reader, exercise), (json_int_t)seen,
                  (json_int_t)CLAMP(submission_commit_time(submission), 0, seen),
                  (json_int_t)(newest ? reader->entry->submitted_at : 0),
                  newest ? reader->entry->timing : LMS_SILENT, (json_int_t)g_get_real_time()));
    return TRUE;
}

static Version version_from_json(json_t *row)
{
    Version version = {0};
    json_t *absence, *revision;
    json_int_t absent, seen, dated, lms_time, tick;
    int timing;
    json_unpack(row, "[ssosoIIIIiI]", &version.exercise, &version.content, &absence, &version.place,
                &revision, &absent, &seen, &dated, &lms_time, &timing, &tick);
    version.absence = json_string_value(absence);
    version.revision = json_string_value(revision);
    version.absent = absent;
    version.seen = seen;
    version.dated = dated;
    version.lms_time = lms_time;
    version.timing = timing;
    version.tick = tick;
    return version;
}

/* An exercise as it stood at one of its deadlines. */
typedef struct {
    gint64 deadline;
    const Exercise *exercise;
} Moment;

static int compare_moments(gconstpointer first, gconstpointer second)
{
    const Moment *a = first, *b = second;
    return (a->deadline > b->deadline) - (a->deadline < b->deadline);
}

/* Those between the collection before and the head's date, earliest first. */
static GArray *unseen_moments(const Reader *reader, const Submission *head)
{
    GArray *moments = g_array_new(FALSE, FALSE, sizeof(Moment));
    const GPtrArray *exercises = reader->job->course->exercises;
    gint64 end = MIN(submission_commit_time(head), reader->collection->first);
    for (guint i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        Terms terms = policy_terms(reader->job->policy, reader->owner, exercise->id);
        int days = terms_days_late(&terms, last_absent(reader, exercise));
        for (; terms.due && (guint)days <= terms.assignment->penalties->len; days++) {
            Moment moment = {terms_deadline(&terms, days), exercise};
            if (moment.deadline >= end)
                break;
            g_array_append_val(moments, moment);
        }
    }
    g_array_sort(moments, compare_moments);
    return moments;
}

static gboolean read_before_deadlines(Reader *reader, Submission *head, GError **error)
{
    g_autoptr(GArray) moments = unseen_moments(reader, head);
    g_autoptr(Submission) then = NULL;
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL); /* the exercises of `then` */
    for (guint i = 0; i < moments->len; i++) {
        const Moment *moment = &g_array_index(moments, Moment, i);
        g_autofree char *commit = submission_commit_before(head, moment->deadline);
        if (!commit)
            continue;
        if (!then || !g_str_equal(commit, submission_commit(then))) {
            g_hash_table_remove_all(read);
            submission_free(then);
            if (!(then = mirror_open(reader->job->mirrors, reader->entry->location, commit, error)))
                return FALSE;
        }
        if (g_hash_table_add(read, (gpointer)moment->exercise) &&
            !read_exercise(reader, then, moment->exercise, FALSE, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_exercises(Reader *reader, Submission *head, gboolean newest, GError **error)
{
    const GPtrArray *exercises = reader->job->course->exercises;
    gboolean read = read_before_deadlines(reader, head, error);
    for (guint i = 0; read && i < exercises->len; i++)
        read = read_exercise(reader, head, exercises->pdata[i], newest, error);
    return read;
}

/* The last collection that sought the same has read all before it. A commit that the mirror has
 * lost is passed over: what it gave then is still stored. */
static void read_earlier_again(const Reader *reader)
{
    const Collection *now = reader->collection;
    guint first = reader->earlier_count;
    while (first > 0 && !g_str_equal(reader->earlier[first - 1].sought, now->sought))
        first--;
    Reader again = *reader;
    for (again.earlier_count = first; again.earlier_count < reader->earlier_count;
         again.earlier_count++) {
        again.collection = &reader->earlier[again.earlier_count];
        if (!again.collection->revision || !g_str_equal(again.collection->place, now->place))
            continue;
        g_autoptr(Submission) head = mirror_open(reader->job->mirrors, reader->entry->location,
                                                 again.collection->revision, NULL);
        if (head)
            read_exercises(&again, head, FALSE, NULL);
    }
}

char *sighting_place(const Collecting *job, const RosterEntry *entry)
{
    g_autoptr(Digest) digest = digest_new("place");
    digest_add_text(digest, entry->uploaded ? NULL : entry->location);
    digest_add_text(digest, job->revision);
    return g_strndup(digest_finish(digest), 16);
}

static char *sought_of(const Collecting *job, const RosterEntry *entry, const char *place,
                       const char *scope)
{
    g_autoptr(Digest) digest = digest_new("sought");
    digest_add_grader(digest);
    digest_add_text(digest, place);
    digest_add_text(digest, scope);
    digest_add_number(digest, entry->submitted_at);
    digest_add_number(digest, entry->timing);
    for (GStrv id = job->course->exercise_ids; *id; id++)
        digest_add_text(digest, *id);
    for (guint i = 0; i < job->course->exercises->len; i++) {
        const Exercise *exercise = job->course->exercises->pdata[i];
        Terms terms = policy_terms(job->policy, students_owner(entry), exercise->id);
        digest_add_number(digest, terms.due ? terms_deadline(&terms, 0) : 0);
        digest_add_number(digest, terms.due ? terms.assignment->penalties->len : 0);
    }
    return g_strndup(digest_finish(digest), 16);
}

static char *digest_of_versions(json_t *versions)
{
    g_autoptr(Digest) digest = digest_new("work");
    size_t index;
    json_t *row;
    json_array_foreach (versions, index, row)
        digest_add_text(digest, version_from_json(row).content);
    return g_strdup(digest_finish(digest));
}

/* Runs for other exercises, which may have repositories of their own, do not count. */
static const Collection *last_comparable(const Reader *reader)
{
    for (guint i = reader->earlier_count; i-- > 0;)
        if (scopes_cover(reader->scopes, &reader->earlier[i], NULL))
            return &reader->earlier[i];
    return NULL;
}

static gboolean repeats(const Collection *last, const Collection *now)
{
    return last && g_strcmp0(last->found, now->found) == 0 &&
           g_str_equal(last->sought, now->sought);
}

static json_t *sighting_to_json(const Reader *reader, const Collection *last, const Collection *now)
{
    gboolean same = repeats(last, now);
    return json_pack("{s[IIIss?sss]sbsO*sO*}", "collection", (json_int_t)(same ? last : now)->tick,
                     (json_int_t)now->first, (json_int_t)now->last, now->place, now->revision,
                     now->found, now->scope, now->sought, "differs",
                     !last || !g_str_equal(last->found, now->found), "versions",
                     same ? NULL : reader->versions, "files", same ? NULL : reader->files);
}

/* Lateness can never be taken back, so a time that the source itself belies is not recorded. */
static gboolean check_stated_time(const Collecting *job, const Submission *head, GError **error)
{
    if (!job->at || submission_commit_time(head) <= job->at)
        return TRUE;
    return error_set(error, ERROR_HOST,
                     "the commit %.10s is dated after --collected-at, so this is no copy from "
                     "that time; leave the option out",
                     submission_commit(head));
}

json_t *sighting_make(const Collecting *job, const Scopes *scopes, const RosterEntry *entry,
                      const GArray *earlier, GError **error)
{
    g_autofree char *place = sighting_place(job, entry);
    g_autofree char *sought = sought_of(job, entry, place, scopes->own);
    Collection now = {.place = place, .scope = scopes->own, .sought = sought};
    /* What it lacks was absent when the fetch began, or the download was made; what it has was
     * there when the fetch ended. */
    now.last = job->at ?: job->roster->made ?: calendar_now();
    g_autoptr(Submission) head =
        mirror_collect(job->mirrors, entry, job->revision, &job->limits, error);
    if (!head || !check_stated_time(job, head, error))
        return NULL;
    now.first = job->at ?: calendar_now();
    now.tick = g_get_real_time();
    now.found = now.revision = submission_commit(head);

    g_autoptr(json_t) versions = json_array();
    g_autoptr(json_t) files = json_object();
    Reader reader = {job,          scopes,
                     entry,        students_owner(entry),
                     &now,         (const Collection *)earlier->data,
                     earlier->len, versions,
                     files};
    const Collection *last = last_comparable(&reader);
    if (!repeats(last, &now)) {
        read_earlier_again(&reader);
        if (!read_exercises(&reader, head, TRUE, error))
            return NULL;
    }
    g_autofree char *work = now.revision ? NULL : digest_of_versions(versions);
    now.found = now.revision ? now.revision : work;
    return sighting_to_json(&reader, last, &now);
}

gboolean sighting_store(Gradebook *book, const char *owner, json_t *sighting)
{
    Collection collection;
    json_int_t tick, first, last;
    json_t *revision;
    json_unpack(sighting, "{s[IIIsosss]}", "collection", &tick, &first, &last, &collection.place,
                &revision, &collection.found, &collection.scope, &collection.sought);
    collection.tick = tick;
    collection.first = first;
    collection.last = last;
    collection.revision = json_string_value(revision);
    collections_store(book, owner, &collection);
    size_t index;
    json_t *row;
    json_array_foreach (json_object_get(sighting, "versions"), index, row) {
        Version version = version_from_json(row);
        g_autoptr(FileSet) files =
            files_from_json(json_object_get(json_object_get(sighting, "files"), version.content));
        versions_store(book, owner, &version, files);
    }
    return json_is_true(json_object_get(sighting, "differs"));
}
