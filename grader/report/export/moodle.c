/* Moodle's CSV grade import. The TA picks one column to find users by. A blank in that column
 * aborts the import, or in older Moodles gives the row's grades to the student above, so a column
 * is written only when every student has a value for it. */
#include "report/export/lms.h"
#include "report/export/row.h"

typedef struct {
    const char *title;
    gsize offset;
} Identifier;

static const Identifier identifiers[] = {
    {"Username", offsetof(StudentGrades, id)},
    {"Email address", offsetof(StudentGrades, email)},
    {"ID number", offsetof(StudentGrades, sis_id)},
};

static const char *value_of(const StudentGrades *student, const Identifier *identifier)
{
    return G_STRUCT_MEMBER(const char *, student, identifier->offset);
}

static gboolean everyone_has(const Export *export, const Identifier *identifier)
{
    const ClassGrades *grades = export->grades;
    const char *lacking = NULL;
    gboolean anyone_has = FALSE;
    for (guint i = 0; i < grades->student_count; i++) {
        const char *value = value_of(&grades->students[i], identifier);
        if (value && *value)
            anyone_has = TRUE;
        else if (!lacking)
            lacking = grades->students[i].id;
    }
    if (lacking && anyone_has)
        g_ptr_array_add(export->warnings,
                        g_strdup_printf("the column \"%s\" is left out, because %s has none",
                                        identifier->title, lacking));
    return !lacking;
}

gboolean export_moodle(const Export *export, GError **error G_GNUC_UNUSED)
{
    gboolean written[G_N_ELEMENTS(identifiers)];
    for (gsize column = 0; column < G_N_ELEMENTS(identifiers); column++) {
        written[column] = everyone_has(export, &identifiers[column]);
        if (written[column])
            row_add_text(export->text, identifiers[column].title);
    }
    lms_add_titles(export);
    row_end(export->text);

    for (guint i = 0; i < export->grades->student_count; i++) {
        const StudentGrades *student = &export->grades->students[i];
        for (gsize column = 0; column < G_N_ELEMENTS(identifiers); column++)
            if (written[column])
                row_add_text(export->text, value_of(student, &identifiers[column]));
        lms_add_grades(export, student, NULL);
        row_end(export->text);
    }
    lms_explain_blanks(export, NULL);
    return TRUE;
}
