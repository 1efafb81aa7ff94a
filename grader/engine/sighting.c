/* A repository is read at its head and, for each deadline that has passed since the collection
 * before, at its last commit dated before that deadline: a late edit must not hide punctual work.
 * When the exercises or the deadlines change, the commits of earlier collections are read again,
 * each under its own times. When nothing has changed, no file is read. */
#include "engine/sighting.h"

#include "course/calendar.h"
#include "engine/grade.h"
#include "gradebook/students.h"
#include "submission/mirror.h"

typedef struct {
    const Collecting *job;
    const RosterEntry *entry;
    const char *owner, *place;
    gint64 absent, seen; /* of the collection that is being read */
    json_t *versions;
    json_t *files; /* by content */
} Reader;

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
    json_array_append_new(
        reader->versions,
        json_pack("[osoos?IIIIiI]", json_text(exercise->id), content,
                  absence ? json_text(absence->message) : json_null(), json_text(reader->place),
                  submission_commit(submission), (json_int_t)reader->absent,
                  (json_int_t)reader->seen,
                  (json_int_t)CLAMP(submission_commit_time(submission), 0, reader->seen),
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

/* `past` keeps what was opened for each deadline, since exercises share them. */
static gboolean open_before(const Reader *reader, const Submission *head, gint64 deadline,
                            GHashTable *past, GError **error)
{
    if (g_hash_table_contains(past, &deadline))
        return TRUE;
    g_autoptr(GError) failure = NULL;
    g_hash_table_insert(past, g_memdup2(&deadline, sizeof deadline),
                        mirror_open_before(reader->job->mirrors, reader->entry->location,
                                           submission_commit(head), deadline, &failure));
    return !failure || error_set(error, ERROR_HOST, "%s", failure->message);
}

static gboolean read_before_deadlines(Reader *reader, Submission *head, const Exercise *exercise,
                                      GHashTable *past, GError **error)
{
    Terms terms = policy_terms(reader->job->policy, reader->owner, exercise->id);
    const char *last_read = NULL;
    for (guint days = 0; terms.due && days <= terms.assignment->penalties->len; days++) {
        gint64 deadline = terms_deadline(&terms, (int)days);
        if (deadline >= MIN(submission_commit_time(head), reader->seen))
            break;
        if (deadline < reader->absent)
            continue;
        if (!open_before(reader, head, deadline, past, error))
            return FALSE;
        Submission *then = g_hash_table_lookup(past, &deadline);
        if (!then || g_strcmp0(submission_commit(then), last_read) == 0)
            continue;
        last_read = submission_commit(then);
        if (!read_exercise(reader, then, exercise, FALSE, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_exercises(Reader *reader, Submission *head, gboolean newest, GError **error)
{
    g_autoptr(GHashTable) past =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)submission_free);
    const GPtrArray *exercises = reader->job->course->exercises;
    for (guint i = 0; i < exercises->len; i++)
        if (!read_before_deadlines(reader, head, exercises->pdata[i], past, error) ||
            !read_exercise(reader, head, exercises->pdata[i], newest, error))
            return FALSE;
    return TRUE;
}

/* A collection shows that work was absent only if it looked in the same place, and for the same
 * files; a commit can be searched for new ones afterwards. */
static void set_window(Reader *reader, const Collection *before, const Collection *collection)
{
    gboolean comparable = before && g_str_equal(before->place, collection->place) &&
                          (before->revision || g_str_equal(before->sought, collection->sought));
    reader->place = collection->place;
    reader->seen = collection->first;
    reader->absent = comparable ? MIN(before->last, collection->first) : 0;
}

/* A commit that the mirror has lost is passed over: what it gave then is still stored. */
static void read_earlier_again(Reader *reader, const GArray *earlier, const char *place)
{
    const Collection *before = NULL;
    for (guint i = 0; i < earlier->len; i++) {
        const Collection *collection = &g_array_index(earlier, Collection, i);
        g_autoptr(Submission) head = NULL;
        if (collection->revision && g_str_equal(collection->place, place))
            head = mirror_open(reader->job->mirrors, reader->entry->location, collection->revision,
                               NULL);
        set_window(reader, before, collection);
        if (head)
            read_exercises(reader, head, FALSE, NULL);
        before = collection;
    }
}

static char *place_of(const Collecting *job, const RosterEntry *entry)
{
    g_autoptr(Digest) digest = digest_new("place");
    digest_add_text(digest, entry->uploaded ? NULL : entry->location);
    digest_add_text(digest, job->revision);
    return g_strndup(digest_finish(digest), 16);
}

static char *sought_of(const Collecting *job, const RosterEntry *entry, const char *place)
{
    g_autoptr(Digest) digest = digest_new("sought");
    digest_add_grader(digest);
    digest_add_text(digest, place);
    digest_add_number(digest, entry->submitted_at);
    digest_add_number(digest, entry->timing);
    for (GStrv id = job->course->exercise_ids; *id; id++)
        digest_add_text(digest, *id);
    for (guint i = 0; i < job->course->exercises->len; i++) {
        const Exercise *exercise = job->course->exercises->pdata[i];
        digest_add_text(digest, exercise->id);
        for (GStrv name = exercise->files; *name; name++)
            digest_add_text(digest, *name);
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

static gboolean repeats(const Collection *last, const Collection *now)
{
    return last && g_strcmp0(last->found, now->found) == 0 &&
           g_str_equal(last->sought, now->sought);
}

static json_t *sighting_to_json(const Reader *reader, const Collection *last, const Collection *now)
{
    gboolean same = repeats(last, now);
    return json_pack("{s[IIIss?ss]sbsO*sO*}", "collection", (json_int_t)(same ? last : now)->tick,
                     (json_int_t)now->first, (json_int_t)now->last, now->place, now->revision,
                     now->found, now->sought, "differs",
                     !last || !g_str_equal(last->found, now->found), "versions",
                     same ? NULL : reader->versions, "files", same ? NULL : reader->files);
}

json_t *sighting_make(const Collecting *job, const RosterEntry *entry, const GArray *earlier,
                      GError **error)
{
    g_autofree char *place = place_of(job, entry);
    g_autofree char *sought = sought_of(job, entry, place);
    /* What it lacks was absent when the fetch began; what it has was there when it ended. */
    Collection now = {.last = job->at ? job->at : calendar_now(), .place = place, .sought = sought};
    g_autoptr(Submission) head =
        mirror_collect(job->mirrors, entry, job->revision, &job->limits, error);
    if (!head)
        return NULL;
    now.first = job->at ? job->at : calendar_now();
    now.tick = g_get_real_time();
    now.found = now.revision = submission_commit(head);

    const Collection *last =
        earlier->len > 0 ? &g_array_index(earlier, Collection, earlier->len - 1) : NULL;
    g_autoptr(json_t) versions = json_array();
    g_autoptr(json_t) files = json_object();
    Reader reader = {job, entry, students_owner(entry), .versions = versions, .files = files};
    if (now.revision && last && !g_str_equal(last->sought, sought))
        read_earlier_again(&reader, earlier, place);
    set_window(&reader, last, &now);
    if (!repeats(last, &now) && !read_exercises(&reader, head, TRUE, error))
        return NULL;
    g_autofree char *work = now.revision ? NULL : digest_of_versions(versions);
    now.found = now.revision ? now.revision : work;
    return sighting_to_json(&reader, last, &now);
}

gboolean sighting_store(Gradebook *book, const char *owner, json_t *sighting)
{
    Collection collection;
    json_int_t tick, first, last;
    json_t *revision;
    json_unpack(sighting, "{s[IIIsoss]}", "collection", &tick, &first, &last, &collection.place,
                &revision, &collection.found, &collection.sought);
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
