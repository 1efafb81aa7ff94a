#include "gradebook/adjustments.h"
#include "report/html.h"
#include "report/site/result_html.h"
#include "report/site/student.h"
#include "report/site/wording.h"

static void add_remark(GString *out, const Grade *grade)
{
    g_autofree char *remark = wording_remark(grade);
    if (*remark)
        html_add(out, " <span class=\"remark\">%s</span>", remark);
}

static void add_heading(GString *out, const StudentWork *work)
{
    const StudentGrades *student = work->student;
    html_add(out, "<header><div><p class=\"muted\">%s</p><h1><bdi>%s</bdi></h1><p class=\"facts\">",
             work->grades->title, student->name ? student->name : student->id);
    const char *const facts[][2] = {
        {"", student->name ? student->id : NULL},
        {"section ", student->section},
        {"team ", student->team},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(facts); i++)
        if (facts[i][1])
            html_add(out, "<span>%s<bdi>%s</bdi></span>", facts[i][0], facts[i][1]);
    g_autofree char *total = wording_grade(&student->total);
    html_add(out, "</p></div><p class=\"total\"><small>All exercises</small><b>%s</b>", total);
    add_remark(out, &student->total);
    html_add(out, "</p></header>\n");
}

/* An exercise that needs no reading is closed, so that the closed ones read as a table. */
static void add_exercise(GString *out, const StudentWork *work, guint index, gboolean for_staff)
{
    const ExerciseColumn *column = &work->grades->exercises[index];
    const ExerciseGrade *exercise = &work->student->exercises[index];
    gboolean quiet = exercise->verdict == VERDICT_PASSED || wording_is_absent(exercise) ||
                     exercise->grade.state == GRADE_EXCUSED;
    html_add(out, "<details class=\"exercise card\"%s><summary><h3>%s <code>%s</code>",
             quiet ? "" : " open", column->title, column->id);
    add_remark(out, &exercise->grade);
    g_autofree char *grade = wording_grade(&exercise->grade);
    html_add(out, "</h3><span class=\"outcome\">%s</span><span class=\"grade %s\">%s</span>",
             wording_outcome(exercise), wording_style(exercise), grade);
    g_autofree char *origin = wording_origin(work->grades, work->student, index);
    html_add(out, "</summary>\n<div class=\"body\" id=\"%s\"><p class=\"origin\">%s</p>",
             column->id, origin);
    if (for_staff && exercise->ruling)
        html_add(out, "<p class=\"notice\">Adjusted by %s: %s</p>", exercise->ruling->by,
                 exercise->ruling->why);
    if (exercise->not_started)
        html_add(out, "<p>The starter was handed in unchanged.</p>");
    else
        result_html_add(out, work->results->pdata[index], work->sources->pdata[index]);
    html_add(out, "</div></details>\n");
}

static void add_assignment(GString *out, const StudentWork *work, guint index, gboolean for_staff)
{
    const ClassGrades *grades = work->grades;
    const AssignmentColumn *column = &grades->assignments[index];
    if (wording_has_heading(grades, index)) {
        html_add(out, "<div class=\"assignment\"><h2>%s</h2><p>", column->title);
        if (column->due) {
            g_autofree char *due = wording_time(grades, column->due);
            html_add(out, "due %s", due);
        }
        add_remark(out, &work->student->assignments[index]);
        g_autofree char *grade = wording_grade(&work->student->assignments[index]);
        html_add(out, "</p><b>%s</b></div>\n", grade);
    } else if (index > 0 && wording_has_heading(grades, index - 1)) {
        html_add(out, "<div class=\"assignment\"><h2>Other exercises</h2></div>\n");
    }
    for (guint i = 0; i < grades->exercise_count; i++)
        if (grades->exercises[i].assignment == (int)index)
            add_exercise(out, work, i, for_staff);
}

static char *finish_page(GString *out, const StudentWork *work, gboolean for_staff)
{
    html_add(out, "<main>\n");
    for (guint i = 0; i < work->grades->assignment_count; i++)
        add_assignment(out, work, i, for_staff);
    html_add(out, "</main>");
    g_autofree char *title = g_strconcat(work->student->id, " · ", work->grades->title, NULL);
    return html_page(title, out->str, "student.css", NULL);
}

char *student_page(const StudentWork *work)
{
    g_autoptr(GString) out = g_string_new(NULL);
    add_heading(out, work);
    return finish_page(out, work, FALSE);
}

char *student_staff_page(const StudentWork *work)
{
    const StudentGrades *student = work->student;
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *name = g_uri_escape_string(student->file_name, NULL, FALSE);
    html_add(out,
             "<nav><a href=\"../index.html\">← The class</a><span>For staff: shows hidden tests. "
             "<a href=\"../../reports/%s.html\">The student's copy</a></span></nav>\n",
             name);
    add_heading(out, work);
    if (!wording_is_settled(student))
        html_add(out, "<p class=\"notice\">%s</p>\n", student->status);
    if (student->problem && !strstr(student->status, student->problem))
        html_add(out, "<p class=\"notice\">%s</p>\n", student->problem);
    return finish_page(out, work, TRUE);
}
