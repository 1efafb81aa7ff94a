/* The graded files, for similarity tools: FOLDER/EXERCISE/STUDENT/FILE for JPlag, and beside them
 * FOLDER/EXERCISE.csv, the list that Dolos reads. Untouched starters, and the copies of a team's
 * work, would be the closest matches of all, so they are left out. */
#include "base/disk.h"
#include "report/export/export.h"
#include "report/export/row.h"

static gboolean repeats_team(GHashTable *seen, const StudentGrades *student, guint exercise)
{
    const char *content = student->exercises[exercise].content;
    return student->team && content &&
           !g_hash_table_add(seen, g_strconcat(content, student->team, NULL));
}

static void add_to_list(GString *list, const char *path, const StudentGrades *student,
                        gint64 first_seen)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(first_seen);
    g_autofree char *created = time && first_seen ? g_date_time_format_iso8601(time) : NULL;
    row_add_text(list, path);
    row_add_text(list, student->id);
    row_add_text(list, student->team ? student->team : student->name ? student->name : student->id);
    row_add_text(list, student->section);
    row_add_text(list, created);
    row_end(list);
}

static gboolean write_student(const Export *export, const StudentGrades *student, guint exercise,
                              GString *list, GError **error)
{
    g_autoptr(FileSet) files = grades_read_sources(export->grades, student, exercise, error);
    if (!files)
        return FALSE;
    g_autofree char *place =
        g_build_filename(export->grades->exercises[exercise].id, student->file_name, NULL);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(place, fileset_at(files, i)->name, NULL);
        add_to_list(list, path, student, student->exercises[exercise].first_seen);
    }
    g_autofree char *folder = g_build_filename(export->folder, place, NULL);
    return disk_write_all(folder, files, error);
}

static gboolean write_exercise(const Export *export, guint exercise, GError **error)
{
    const ClassGrades *grades = export->grades;
    g_autoptr(GHashTable) teams = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < grades->student_count; i++) {
        const StudentGrades *student = &grades->students[i];
        if (student->exercises[exercise].not_started || repeats_team(teams, student, exercise))
            continue;
        if (!write_student(export, student, exercise, list, error))
            return FALSE;
    }
    const char *id = grades->exercises[exercise].id;
    if (list->len == 0) {
        g_ptr_array_add(export->warnings, g_strdup_printf("nobody has handed in %s", id));
        return TRUE;
    }
    g_string_prepend(list, "filename,id,full_name,label,created_at\n");
    g_autofree char *path = g_strdup_printf("%s/%s.csv", export->folder, id);
    return disk_write(path, list->str, (gssize)list->len, error);
}

gboolean export_sources(const Export *export, GError **error)
{
    g_auto(GStrv) present = disk_list(export->folder, G_FILE_TEST_EXISTS);
    if (present[0] || g_file_test(export->folder, G_FILE_TEST_IS_REGULAR))
        return error_set(error, ERROR_INPUT,
                         "%s is not an empty folder, and older files would be compared too; "
                         "name a new one",
                         export->folder);
    for (guint i = 0; i < export->grades->exercise_count; i++)
        if (export_wants(export, export->grades->exercises[i].assignment) &&
            !write_exercise(export, i, error))
            return FALSE;
    return TRUE;
}
