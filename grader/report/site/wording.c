#include "report/site/wording.h"

#include "base/text.h"

char *wording_grade(const Grade *grade)
{
    if (!grade_has_score(grade))
        return g_strdup(grade->state == GRADE_EXCUSED ? "excused" : "not graded");
    g_autofree char *score = text_score(grade->score);
    g_autofree char *most = text_score(grade->max_score);
    return g_strconcat(score, " / ", most, NULL);
}

char *wording_remark(const Grade *grade)
{
    g_autofree char *summary = wording_grade(grade);
    const char *remark = grade->remark && strcmp(grade->remark, summary) != 0 ? grade->remark : "";
    if (grade->state == GRADE_HELD)
        return g_strconcat("provisional", *remark ? ": " : ", until a TA has looked", remark, NULL);
    return g_strdup(!*remark && grade->state == GRADE_NOT_DUE ? "not due yet" : remark);
}

char *wording_time(const ClassGrades *grades, gint64 seconds)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(seconds);
    g_autoptr(GDateTime) local = utc ? g_date_time_to_timezone(utc, grades->timezone) : NULL;
    return local ? g_date_time_format(local, "%F %R %Z") : g_strdup("an unknown time");
}

char *wording_origin(const ClassGrades *grades, const StudentGrades *student, guint index)
{
    const ExerciseGrade *exercise = &student->exercises[index];
    GString *out = g_string_new(NULL);
    if (exercise->verdict != VERDICT_GRADER_ERROR && grade_has_score(&exercise->grade) &&
        !G_APPROX_VALUE(exercise->raw_score, exercise->grade.score, 0.005)) {
        g_autofree char *raw = text_score(exercise->raw_score);
        g_string_append_printf(out, "the tests gave %s", raw);
    }
    if (exercise->commit)
        g_string_append_printf(out, "%scommit %.10s", out->len ? " · " : "", exercise->commit);
    if (exercise->first_seen && exercise->verdict != VERDICT_MISSING) {
        g_autofree char *time = wording_time(grades, exercise->first_seen);
        g_string_append_printf(out, "%sreceived %s", out->len ? " · " : "", time);
    }
    if (exercise->due > grades->assignments[grades->exercises[index].assignment].due) {
        g_autofree char *time = wording_time(grades, exercise->due);
        g_string_append_printf(out, "%sextended to %s", out->len ? " · " : "", time);
    }
    return g_string_free(out, FALSE);
}

gboolean wording_is_absent(const ExerciseGrade *exercise)
{
    return exercise->not_started || exercise->verdict == VERDICT_MISSING;
}

const char *wording_outcome(const ExerciseGrade *exercise)
{
    if (exercise->verdict == VERDICT_GRADER_ERROR)
        return "";
    return exercise->not_started ? "not started" : verdict_names[exercise->verdict];
}

const char *wording_style(const ExerciseGrade *exercise)
{
    const Grade *grade = &exercise->grade;
    if (!grade_has_score(grade) || (wording_is_absent(exercise) && grade->score == 0))
        return "none";
    if (grade->state == GRADE_HELD)
        return "held";
    return grade->score >= grade->max_score ? "full" : grade->score > 0 ? "part" : "zero";
}

char *wording_link(const StudentGrades *student)
{
    g_autofree char *name = g_uri_escape_string(student->file_name, NULL, FALSE);
    return g_strconcat("students/", name, ".html", NULL);
}

gboolean wording_has_heading(const ClassGrades *grades, guint assignment)
{
    const AssignmentColumn *column = &grades->assignments[assignment];
    for (guint i = 0; i < grades->exercise_count; i++)
        if (grades->exercises[i].assignment == (int)assignment)
            if (column->due || strcmp(grades->exercises[i].id, column->id) != 0)
                return TRUE;
    return FALSE;
}

gboolean wording_is_settled(const StudentGrades *student)
{
    return strcmp(student->status, "graded") == 0;
}
