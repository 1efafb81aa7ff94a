/* Chooses a source's reader, lists a plain folder of submissions, and joins what a folder or a
 * download holds with the people of a separate roster. */
#include "submission/sources.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/disk.h"
#include "submission/limits.h"
#include "submission/location.h"
#include "submission/tree.h"
#include "submission/unpack.h"

static void entry_free(gpointer data)
{
    RosterEntry *entry = data;
    char *texts[] = {entry->student, entry->team,     entry->location, entry->secret,
                     entry->name,    entry->email,    entry->section,  entry->lms_id,
                     entry->sis_id,  entry->sis_login};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_clear_pointer(&entry->files, g_ptr_array_unref);

    g_free(entry);
}

static Roster *roster_new(void)
{
    Roster *roster = g_new0(Roster, 1);
    roster->entries = g_ptr_array_new_with_free_func(entry_free);
    roster->notes = g_ptr_array_new_with_free_func(g_free);
    return roster;
}

void roster_free(Roster *roster)
{
    if (!roster)
        return;
    g_ptr_array_unref(roster->entries);
    g_ptr_array_unref(roster->notes);
    scratch_free(roster->unpacked);
    g_free(roster);
}

RosterEntry *roster_add(Roster *roster, const char *student)
{
    RosterEntry *entry = g_new0(RosterEntry, 1);
    g_autofree char *valid = g_utf8_make_valid(student, -1);
    entry->student = g_utf8_normalize(valid, -1, G_NORMALIZE_NFC);

    g_ptr_array_add(roster->entries, entry);
    return entry;
}

void roster_note(Roster *roster, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(roster->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static char *student_of(const char *name, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return unpack_is_archive_name(name) ? unpack_stem(name) : NULL;
    return g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".git") ? strlen(".git") : 0));
}

static gboolean read_folder(Roster *roster, const char *folder, const char *out, GError **error)
{
    if (access(folder, R_OK | X_OK) != 0)
        return error_set(error, ERROR_INPUT, "cannot read %s: %s", folder, g_strerror(errno));
    g_auto(GStrv) names = disk_list(folder, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
    if (roster_download_is_anonymous((const char *const *)names))
        return error_set(error, ERROR_INPUT,
                         "this Canvas download is anonymous, so its work cannot be given to "
                         "students; turn off anonymous grading and download it again");
    if (roster_read_download(roster, folder, (const char *const *)names))
        return TRUE;
    g_autofree char *ignored = out ? g_canonicalize_filename(out, NULL) : NULL;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *student = student_of(*name, path);
        if (!student)
            roster_note(roster, "%s is left out: it is neither a folder nor an archive.", *name);
        if (!student || g_strcmp0(path, ignored) == 0 || g_str_equal(*name, "__MACOSX"))
            continue;
        RosterEntry *entry = roster_add(roster, student);
        const char *other = g_hash_table_lookup(taken, entry->student);
        if (other)
            return error_set(error, ERROR_INPUT, "%s and %s are both the work of %s; move one away",
                             other, *name, entry->student);
        g_hash_table_insert(taken, entry->student, *name);
        entry->location = g_steal_pointer(&path);
        entry->uploaded = roster->unpacked != NULL;
    }
    return TRUE;
}

static gboolean read_archive(Roster *roster, const char *path, GError **error)
{
    static const UnpackLimits limits = {(guint64)LIMIT_DOWNLOAD_MIB << 20, 10 * LIMIT_TREE_ENTRIES,
                                        LIMIT_FILE_BYTES, .keeps_archives = TRUE};
    g_autoptr(GError) failure = NULL;
    if (!(roster->unpacked = scratch_new(error)))
        return FALSE;
    if (!unpack_archive(path, roster->unpacked, &limits, &failure))
        return error_set(error, MAX(error_code(failure), ERROR_INPUT), "%s", failure->message);
    /* Zipping a folder of submissions puts that folder at the top. */
    g_auto(GStrv) names = disk_list(roster->unpacked, G_FILE_TEST_EXISTS);
    g_autofree char *top = g_build_filename(roster->unpacked, *names, NULL);
    gboolean wrapped = g_strv_length(names) == 1 && g_file_test(top, G_FILE_TEST_IS_DIR) &&
                       !strstr(*names, "_assignsubmission_");
    return read_folder(roster, wrapped ? top : roster->unpacked, NULL, error);
}

/* An LMS drops or changes the blanks and punctuation of a name that it puts in a file's. */
static char *person_key(const char *kind, const char *text)
{
    g_autofree char *folded = tree_fold(text);
    if (!g_str_equal(kind, "name"))
        return g_strjoin(" ", kind, folded, NULL);
    GString *key = g_string_new("name ");
    for (const char *at = folded; *at; at = g_utf8_next_char(at))
        if (g_unichar_isalnum(g_utf8_get_char(at)) || g_unichar_ismark(g_utf8_get_char(at)))
            g_string_append_unichar(key, g_utf8_get_char(at));
    return g_string_free(key, FALSE);
}

/* A key that two people share finds nobody, but a team's finds its first member. */
static void index_person(GHashTable *people, const char *kind, const char *text,
                         RosterEntry *person)
{
    if (!text)
        return;
    g_autofree char *key = person_key(kind, text);
    gboolean taken = g_hash_table_contains(people, key);
    if (!taken || !g_str_equal(kind, "team"))
        g_hash_table_insert(people, g_steal_pointer(&key), taken ? NULL : person);
}

static RosterEntry *find_person(GHashTable *people, const RosterEntry *work)
{
    const char *const keys[][2] = {{"lms", work->lms_id},
                                   {"name", work->name},
                                   {"student", work->student},
                                   {"team", work->student}};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *key = keys[i][1] ? person_key(keys[i][0], keys[i][1]) : NULL;
        RosterEntry *person = key ? g_hash_table_lookup(people, key) : NULL;
        if (person &&
            (!person->lms_id || !work->lms_id || g_str_equal(person->lms_id, work->lms_id)))
            return person;
    }
    return NULL;
}

static void give_work(RosterEntry *person, const RosterEntry *work)
{
    person->location = g_strdup(work->location);
    person->files = work->files ? g_ptr_array_ref(work->files) : NULL;
    person->uploaded = work->uploaded;
    person->timing = work->timing;
    person->lms_id = person->lms_id ?: g_strdup(work->lms_id);
}

static gboolean match_work(Roster *people, const Roster *found, GError **error)
{
    g_autoptr(GHashTable) index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < people->entries->len; i++) {
        RosterEntry *person = people->entries->pdata[i];
        g_clear_pointer(&person->location, g_free);
        index_person(index, "lms", person->lms_id, person);
        index_person(index, "name", person->name, person);
        index_person(index, "student", person->student, person);
        index_person(index, "team", person->team, person);
    }
    for (guint i = 0; i < found->entries->len; i++) {
        const RosterEntry *work = roster_at(found, i);
        RosterEntry *person = find_person(index, work);
        /* Going on would give a zero to whoever it really is. */
        if (!person || person->location)
            return error_set(error, ERROR_INPUT,
                             "--roster has no row for %s alone; add one with %s `%s`, or take "
                             "their work out of the source",
                             work->student, work->lms_id ? "the canvas_id" : "the name or student",
                             work->lms_id ?: work->student);
        give_work(person, work);
    }
    return TRUE;
}

/* A team's work is what its first member to hand anything in gave; others have handed in nothing.
 */
static void fill_gaps(Roster *people, const char *source)
{
    g_autoptr(GHashTable) teams = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = people->entries->len; i-- > 0;) {
        RosterEntry *person = people->entries->pdata[i];
        if (person->team && person->location)
            g_hash_table_insert(teams, person->team, person);
    }
    for (guint i = 0; i < people->entries->len; i++) {
        RosterEntry *person = people->entries->pdata[i];
        const RosterEntry *mate = person->team ? g_hash_table_lookup(teams, person->team) : NULL;
        if (mate && mate != person) {
            if (person->location)
                roster_note(people,
                            "%s and %s both handed in for the team %s; the first's work counts.",
                            mate->student, person->student, person->team);
            g_free(person->location);
            g_clear_pointer(&person->files, g_ptr_array_unref);
            give_work(person, &(RosterEntry){.location = mate->location,
                                             .files = mate->files,
                                             .uploaded = mate->uploaded,
                                             .timing = mate->timing});
        } else if (!person->location) {
            give_work(person, &(RosterEntry){.location = (char *)source, .uploaded = TRUE});
            person->files = fileset_new();
        }
    }
}

static Roster *join(Roster *found, const char *source, const RosterOptions *options, GError **error)
{
    g_autoptr(Roster) people = roster_new();
    if (!roster_read_table(people, options->roster, options, FALSE, error) ||
        !match_work(people, found, error))
        return NULL;
    fill_gaps(people, source);
    g_ptr_array_extend_and_steal(people->notes, g_ptr_array_ref(found->notes));
    people->made = found->made;
    people->unpacked = g_steal_pointer(&found->unpacked);
    return g_steal_pointer(&people);
}

static gboolean read_source(Roster *roster, const char *source, const char *path,
                            const RosterOptions *options, GError **error)
{
    gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_INPUT, "there is no roster, folder or download %s", source);
    if (!is_folder && !unpack_is_archive_name(source))
        return options->roster ? error_set(error, ERROR_INPUT,
                                           "--roster goes with a folder or a download, and %s is "
                                           "itself a roster",
                                           source)
                               : roster_read_table(roster, source, options, TRUE, error);
    if (options->repo_pattern)
        return error_set(error, ERROR_INPUT, "--repo-pattern goes with a roster, and %s is none",
                         source);
    if (location_is_bare_repository(path))
        return error_set(error, ERROR_INPUT, "%s is one repository; grade it with `check`", source);
    return is_folder ? read_folder(roster, path, options->out, error)
                     : read_archive(roster, path, error);
}

Roster *roster_load(const char *source, const RosterOptions *options, GError **error)
{
    g_autoptr(Roster) roster = roster_new();
    g_autofree char *path = g_canonicalize_filename(source, NULL);
    if (!read_source(roster, source, path, options, error))
        return NULL;
    if (roster->entries->len == 0) {
        error_set(error, ERROR_INPUT, "%s holds no students%s%s", source,
                  roster->notes->len > 0 ? ". " : "",
                  roster->notes->len > 0 ? (char *)roster->notes->pdata[0] : "");
        return NULL;
    }
    struct stat status;
    if (roster_at(roster, 0)->uploaded && stat(path, &status) == 0)
        roster->made = CLAMP(status.st_mtime, 1, g_get_real_time() / G_USEC_PER_SEC);
    return options->roster ? join(roster, path, options, error) : g_steal_pointer(&roster);
}
