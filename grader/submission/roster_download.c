/* Sorts the files of a Canvas or Moodle download by student. Both say whose a file is only in its
 * name. Nothing is copied: an entry lists its files where they lie. */
#include "base/disk.h"
#include "submission/sources.h"

static const char canvas_name[] =
    "^(?<who>.+?)_(?<late>(?i:late)_)?(?<id>\\d+)_(?:\\d+_(?<file>.+)|(?:text|link)\\.html)$";
static const char moodle_name[] =
    "^(?<who>.+?)_(?<id>\\d+)_assignsubmission_[a-z]+(?:_(?<file>.*))?$";

typedef struct {
    Roster *roster;
    gboolean is_canvas;
    GHashTable *entries; /* by "who_id" */
} Download;

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
}

static guint count_matches(const GRegex *regex, const char *const *names)
{
    guint count = 0;
    for (; *names; names++)
        count += g_regex_match(regex, *names, 0, NULL);
    return count;
}

static RosterEntry *entry_for(Download *download, const GMatchInfo *match)
{
    g_autofree char *who = g_match_info_fetch_named(match, "who");
    g_autofree char *id = g_match_info_fetch_named(match, "id");
    g_autofree char *key = g_strconcat(who, "_", id, NULL);
    RosterEntry *entry = g_hash_table_lookup(download->entries, key);
    if (entry)
        return entry;
    entry = roster_add(download->roster, who);
    entry->uploaded = TRUE;
    entry->files = fileset_new();
    /* Moodle's number is the participant's in this one assignment, so it identifies nobody. */
    if (download->is_canvas) {
        entry->lms_id = g_steal_pointer(&id);
        entry->timing = LMS_ON_TIME;
    } else {
        entry->name = g_strdup(entry->student);
    }
    g_hash_table_insert(download->entries, g_steal_pointer(&key), entry);
    return entry;
}

static void add_part(Download *download, const GMatchInfo *match, const char *path)
{
    RosterEntry *entry = entry_for(download, match);
    g_autofree char *late = g_match_info_fetch_named(match, "late");
    g_autofree char *file = g_match_info_fetch_named(match, "file");
    if (late && *late)
        entry->timing = LMS_LATE;
    entry->location = entry->location ?: g_strdup(path);
    if (file && *file) {
        fileset_add(entry->files, file, path, "", 0);
        return;
    }
    g_auto(GStrv) names = disk_list(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
    for (GStrv name = names; *name; name++) {
        g_autofree char *inner = g_build_filename(path, *name, NULL);
        fileset_add(entry->files, *name, inner, "", 0);
    }
    /* What cannot be listed must fail later as the host's fault, and not pass for no work. */
    if (!*names && g_file_test(path, G_FILE_TEST_IS_DIR))
        fileset_add(entry->files, "files", path, "", 0);
}

/* Namesakes get the download's number after their name. */
static void tell_namesakes_apart(const Download *download)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < download->roster->entries->len; i++) {
        const char *student = roster_at(download->roster, i)->student;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, student));
        g_hash_table_insert(counts, g_strdup(student), GUINT_TO_POINTER(count + 1));
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, download->entries);
    for (gpointer key, value; g_hash_table_iter_next(&each, &key, &value);) {
        RosterEntry *entry = value;
        if (GPOINTER_TO_UINT(g_hash_table_lookup(counts, entry->student)) > 1) {
            g_free(entry->student);
            entry->student = g_utf8_make_valid(key, -1);
        }
    }
}

gboolean roster_download_is_anonymous(const char *const *names)
{
    g_autoptr(GRegex) anonymous =
        compile("^(?:LATE_)?anon_[[:alnum:]]{5}_(?:\\d+_|(?:text|link)\\.html$)");
    return 2 * count_matches(anonymous, names) > g_strv_length((GStrv)names);
}

gboolean roster_read_download(Roster *roster, const char *folder, const char *const *names)
{
    g_autoptr(GRegex) moodle = compile(moodle_name);
    g_autoptr(GRegex) canvas = compile(canvas_name);
    gboolean is_canvas = count_matches(moodle, names) == 0;
    /* Canvas's form is one that other names can have by chance. */
    g_auto(GStrv) files = disk_list(folder, G_FILE_TEST_IS_REGULAR);
    if (is_canvas &&
        2 * count_matches(canvas, (const char *const *)files) < g_strv_length((GStrv)names))
        return FALSE;
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Download download = {roster, is_canvas, entries};
    for (; *names; names++) {
        g_autoptr(GMatchInfo) match = NULL;
        g_autofree char *path = g_build_filename(folder, *names, NULL);
        if (g_regex_match(is_canvas ? canvas : moodle, *names, 0, &match))
            add_part(&download, match, path);
        else
            roster_note(roster, "%s is left out: %s does not name a submission so.", *names,
                        is_canvas ? "Canvas" : "Moodle");
    }
    tell_namesakes_apart(&download);
    return TRUE;
}
