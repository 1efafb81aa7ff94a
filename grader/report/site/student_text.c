#include "report/result_text.h"
#include "report/site/student.h"
#include "report/site/wording.h"

static void add_grade_line(Terminal *out, int indent, const char *label, const Grade *grade)
{
    g_autofree char *score = wording_grade(grade);
    g_autofree char *remark = wording_remark(grade);
    terminal_add(out, STYLE_PLAIN, "%*s%s: %s", indent, "", label, score);
    terminal_add(out, STYLE_PLAIN, *remark ? " (%s)\n" : "%s\n", remark);
}

static void add_grades(Terminal *out, const StudentWork *work, guint assignment)
{
    const ClassGrades *grades = work->grades;
    gboolean headed = wording_has_heading(grades, assignment);
    if (headed)
        add_grade_line(out, 0, grades->assignments[assignment].title,
                       &work->student->assignments[assignment]);
    for (guint i = 0; i < grades->exercise_count; i++)
        if (grades->exercises[i].assignment == (int)assignment)
            add_grade_line(out, headed ? 2 : 0, grades->exercises[i].id,
                           &work->student->exercises[i].grade);
}

char *student_text(const StudentWork *work)
{
    const StudentGrades *student = work->student;
    Terminal out = {g_string_new(NULL), FALSE};
    terminal_add(&out, STYLE_PLAIN, "%s\n", work->grades->title);
    if (student->name)
        terminal_add(&out, STYLE_PLAIN, "%s (%s)\n\n", student->name, student->id);
    else
        terminal_add(&out, STYLE_PLAIN, "%s\n\n", student->id);
    for (guint i = 0; i < work->grades->assignment_count; i++)
        add_grades(&out, work, i);
    add_grade_line(&out, 0, "Total", &student->total);

    const char *heading = "\nWhat the tests found, before any penalty or adjustment:\n";
    for (guint i = 0; i < work->results->len; i++) {
        if (student->exercises[i].verdict == VERDICT_GRADER_ERROR || student->exercises[i].disowned)
            continue;
        terminal_add(&out, STYLE_PLAIN, "%s\n", heading);
        heading = "";
        result_text_exercise(&out, work->results->pdata[i]);
        if (g_str_has_suffix(out.text->str, "\n\n"))
            g_string_truncate(out.text, out.text->len - 1);
        g_autofree char *origin = wording_origin(work->grades, student, i);
        terminal_add_block(&out, STYLE_PLAIN, 2, origin);
    }
    return g_string_free(out.text, FALSE);
}
