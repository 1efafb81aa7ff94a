#include "base/text.h"
#include "report/html.h"
#include "report/site/class.h"
#include "report/site/wording.h"

static gboolean has_groups(const ClassGrades *grades)
{
    for (guint i = 0; i < grades->student_count; i++)
        if (grades->students[i].section || grades->students[i].team)
            return TRUE;
    return FALSE;
}

static gboolean starts_assignment(const ClassGrades *grades, guint exercise)
{
    return exercise == 0 ||
           grades->exercises[exercise].assignment != grades->exercises[exercise - 1].assignment;
}

static void add_assignment_row(GString *out, const ClassGrades *grades, gboolean groups)
{
    html_add(out, "<tr class=\"assignments\"><td></td><td colspan=\"%d\"></td>", groups ? 3 : 2);
    for (guint first = 0, end; first < grades->exercise_count; first = end) {
        for (end = first + 1; end < grades->exercise_count && !starts_assignment(grades, end);)
            end++;
        int assignment = grades->exercises[first].assignment;
        const char *title =
            wording_has_heading(grades, assignment) ? grades->assignments[assignment].title : "";
        html_add(out, "<th colspan=\"%u\" scope=\"colgroup\" title=\"%s\">%s</th>", end - first,
                 title, title);
    }
    html_add(out, "</tr>\n");
}

static void add_headings(GString *out, const ClassGrades *grades, gboolean groups)
{
    html_add(out, "<tr id=\"headings\"><th aria-sort=\"ascending\"><button>Student</button></th>");
    if (groups)
        html_add(out, "<th><button>Group</button></th>");
    html_add(out, "<th><button>Status</button></th>"
                  "<th class=\"number\"><button>Total</button></th>");
    for (guint i = 0; i < grades->exercise_count; i++) {
        const ExerciseColumn *column = &grades->exercises[i];
        g_autofree char *most = text_score(column->max_score);
        html_add(out,
                 "<th class=\"number exercise\" title=\"%s\"><button>%s</button>"
                 "<small>%s</small></th>",
                 column->title, column->id, most);
    }
    html_add(out, "</tr>\n");
}

static char *cell_text(const Grade *grade)
{
    return grade_has_score(grade) ? text_score(grade->score)
                                  : g_strdup(grade->state == GRADE_EXCUSED ? "EX" : "–");
}

/* Plain full marks, the bulk of a large table, get neither a link nor a title. */
static void add_exercise_cell(GString *out, const ExerciseGrade *exercise, const char *link,
                              const char *id)
{
    const Grade *grade = &exercise->grade;
    g_autofree char *text = cell_text(grade);
    if (exercise->verdict == VERDICT_PASSED && !grade->remark) {
        html_add(out, "<td class=\"%s\">%s</td>", wording_style(exercise), text);
        return;
    }
    const char *outcome = wording_outcome(exercise);
    g_autofree char *remark = wording_remark(grade);
    html_add(out, "<td class=\"%s%s%s\" title=\"%s%s%s\"><a href=\"%s#%s\">%s</a></td>",
             wording_style(exercise), exercise->days_late > 0 ? " late" : "",
             exercise->overridden ? " overridden" : "", outcome, *outcome && *remark ? "; " : "",
             remark, link, id, text);
}

static void add_student_row(GString *out, const ClassGrades *grades, const StudentGrades *student,
                            gboolean groups)
{
    g_autofree char *link = wording_link(student);
    html_add(out, "<tr><th scope=\"row\"><a href=\"%s\">%s</a> <bdi>%s</bdi></th>", link,
             student->id, student->name ? student->name : "");
    if (groups)
        html_add(out, "<td class=\"text\">%s%s%s</td>", student->section ? student->section : "",
                 student->section && student->team ? " · " : "",
                 student->team ? student->team : "");
    g_autofree char *state = g_strndup(student->status, strcspn(student->status, ":"));
    g_autofree char *total = cell_text(&student->total);
    html_add(out, "<td class=\"text%s\" title=\"%s\">%s</td><td class=\"total\">%s</td>",
             wording_is_settled(student) ? "" : " unsettled", student->status, state, total);
    for (guint i = 0; i < grades->exercise_count; i++)
        add_exercise_cell(out, &student->exercises[i], link, grades->exercises[i].id);
    html_add(out, "</tr>\n");
}

void class_add_table(GString *out, const ClassGrades *grades)
{
    gboolean groups = has_groups(grades);
    html_add(out, "<table id=\"class\"><thead>\n");
    add_assignment_row(out, grades, groups);
    add_headings(out, grades, groups);
    html_add(out, "</thead><tbody>\n");
    for (guint i = 0; i < grades->student_count; i++)
        add_student_row(out, grades, &grades->students[i], groups);
    html_add(out, "</tbody></table>\n");
}
