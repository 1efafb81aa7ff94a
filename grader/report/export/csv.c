/* grades.csv: a row a student and a column an exercise. A blank is no score, and never a 0. */
#include "report/export/export.h"
#include "report/export/row.h"

static void add_grade(GString *out, const Grade *grade)
{
    if (grade_has_score(grade))
        row_add_score(out, grade->score);
    else
        row_add_text(out, grade->state == GRADE_EXCUSED ? "EX" : NULL);
}

gboolean export_csv(const Export *export, GError **error G_GNUC_UNUSED)
{
    const ClassGrades *grades = export->grades;
    GString *out = export->text;
    row_add_text(out, "student");
    for (guint i = 0; i < grades->exercise_count; i++)
        row_add_text(out, grades->exercises[i].id);
    g_string_append(out, "total,status\n");

    for (guint i = 0; i < grades->student_count; i++) {
        const StudentGrades *student = &grades->students[i];
        row_add_text(out, student->id);
        for (guint exercise = 0; exercise < grades->exercise_count; exercise++)
            add_grade(out, &student->exercises[exercise].grade);
        add_grade(out, &student->total);
        row_add_text(out, student->status);
        row_end(out);
    }
    return TRUE;
}
