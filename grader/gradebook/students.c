#include "gradebook/students.h"

#include "base/text.h"

const char *students_owner(const RosterEntry *entry)
{
    return entry->team ? entry->team : entry->student;
}

static void recognise(Gradebook *book, RosterEntry *entry)
{
    g_autoptr(Query) query = gradebook_query(
        book,
        "SELECT iif(lms_id = ?2, id, ?1 || '_' || ?2), iif(lms_id = ?2, team, NULL) FROM students "
        "WHERE lms_id = ?2 OR (id = ?1 AND lms_id != ?2) ORDER BY lms_id != ?2, NOT listed",
        "tt", entry->student, entry->lms_id);
    if (!query_next(query))
        return;
    g_free(entry->student);
    entry->student = g_strdup(query_text(query));
    entry->team = g_strdup(query_text(query));
}

void students_recognise(Gradebook *book, Roster *roster)
{
    for (guint i = 0; i < roster->entries->len; i++)
        if (roster_at(roster, i)->lms_id)
            recognise(book, roster->entries->pdata[i]);
}

gboolean students_keep_team(Gradebook *book, const RosterEntry *entry, GError **error)
{
    g_autoptr(Query) query =
        gradebook_query(book,
                        "SELECT owner FROM students s WHERE id = ? AND owner != ? AND "
                        "EXISTS (SELECT 1 FROM collections c WHERE c.owner = s.owner)",
                        "tt", entry->student, students_owner(entry));
    if (!query_next(query))
        return TRUE;
    return error_set(
        error, ERROR_INPUT,
        "%s would get the work of \"%s\" in place of that of \"%s\", for past assignments too. If "
        "that is right, add --regroup; if teams were formed anew, use a new --out folder",
        entry->student, students_owner(entry), query_text(query));
}

void students_store(Gradebook *book, const RosterEntry *entry)
{
    gradebook_run(book,
                  "INSERT INTO students VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, 1, NULL, ?10) "
                  "ON CONFLICT (id) DO UPDATE SET owner = ?2, name = ifnull(?3, name), "
                  "email = ifnull(?4, email), section = ifnull(?5, section), team = ?6, "
                  "lms_id = ifnull(?7, lms_id), sis_id = ifnull(?8, sis_id), "
                  "sis_login = ifnull(?9, sis_login), listed = 1, tick = ?10",
                  "tttttttttl", entry->student, students_owner(entry), entry->name, entry->email,
                  entry->section, entry->team, entry->lms_id, entry->sis_id, entry->sis_login,
                  g_get_real_time());
}

static GStrv listed_ids(Gradebook *book)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    g_autoptr(Query) query = gradebook_query(book, "SELECT id FROM students WHERE listed", "");
    while (query_next(query))
        g_strv_builder_add(ids, query_text(query));
    return g_strv_builder_end(ids);
}

GStrv students_unlist_others(Gradebook *book, const Roster *roster)
{
    g_autoptr(GHashTable) staying = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < roster->entries->len; i++)
        g_hash_table_add(staying, roster_at(roster, i)->student);
    g_autoptr(GStrvBuilder) gone = g_strv_builder_new();
    g_auto(GStrv) ids = listed_ids(book);
    for (GStrv id = ids; *id; id++) {
        if (g_hash_table_contains(staying, *id))
            continue;
        gradebook_run(book, "UPDATE students SET listed = 0, tick = ? WHERE id = ?", "lt",
                      g_get_real_time(), *id);
        g_strv_builder_add(gone, *id);
    }
    return g_strv_builder_end(gone);
}

void students_set_problem(Gradebook *book, const char *owner, const char *problem)
{
    gradebook_run(book, "UPDATE students SET problem = ?2 WHERE owner = ?1 AND problem IS NOT ?2",
                  "tt", owner, problem);
}

char *students_find_owner(Gradebook *book, const char *name, GError **error)
{
    g_autoptr(Query) query = gradebook_query(
        book, "SELECT owner FROM students WHERE id = ?1 OR owner = ?1 ORDER BY id != ?1", "t",
        name);
    if (query_next(query))
        return g_strdup(query_text(query));
    if (!error || !gradebook_check(book, error))
        return NULL;
    g_auto(GStrv) ids = listed_ids(book);
    const char *closest = text_closest(name, (const char *const *)ids);
    g_autofree char *offer = closest ? g_strdup_printf("; did you mean \"%s\"?", closest) : NULL;
    error_set(error, ERROR_INPUT, "there is no student or team \"%s\" in %s%s", name,
              gradebook_folder(book), offer ? offer : "");
    return NULL;
}
