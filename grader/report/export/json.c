/* Every grade with its state, for scripts. Students are turned into text one at a time, since a
 * large class would take far more memory as one Jansson value. */
#include "base/json.h"
#include "report/export/export.h"

enum {
    EXPORT_JSON_FORMAT = 1
};

static void set_time(json_t *object, const char *key, gint64 seconds)
{
    if (seconds == 0)
        return;
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
    g_autofree char *text = time ? g_date_time_format_iso8601(time) : NULL;
    json_set_text(object, key, text);
}

static json_t *grade_to_json(const char *key, const char *id, const Grade *grade)
{
    static const char *const states[] = {
        [GRADE_FINAL] = "final", [GRADE_EXCUSED] = "excused",     [GRADE_NOT_DUE] = "not-due",
        [GRADE_HELD] = "held",   [GRADE_UNGRADED] = "not-graded",
    };
    json_t *object =
        json_pack("{sosssoso}", key, json_text(id), "state", states[grade->state], "score",
                  grade_has_score(grade) ? json_amount(grade->score) : json_null(), "max_score",
                  json_amount(grade->max_score));
    json_set_text(object, "remark", grade->remark);
    return object;
}

static json_t *exercise_to_json(const char *id, const ExerciseGrade *exercise)
{
    json_t *object = grade_to_json("id", id, &exercise->grade);
    gboolean graded = exercise->verdict != VERDICT_GRADER_ERROR;
    json_object_update_new(
        object, json_pack("{sssosisbsb}", "verdict", verdict_names[exercise->verdict], "raw_score",
                          graded ? json_amount(exercise->raw_score) : json_null(), "days_late",
                          exercise->days_late, "overridden", exercise->overridden, "not_started",
                          exercise->not_started));
    json_set_text(object, "commit", exercise->commit);
    set_time(object, "first_seen", exercise->first_seen);
    return object;
}

static json_t *student_to_json(const ClassGrades *grades, const StudentGrades *student)
{
    json_t *object = grade_to_json("student", student->id, &student->total);
    const char *const details[][2] = {
        {"status", student->status},   {"name", student->name},
        {"email", student->email},     {"section", student->section},
        {"team", student->team},       {"lms_id", student->lms_id},
        {"sis_id", student->sis_id},   {"sis_login", student->sis_login},
        {"problem", student->problem},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(details); i++)
        json_set_text(object, details[i][0], details[i][1]);
    json_t *assignments = json_array(), *exercises = json_array();
    for (guint i = 0; i < grades->assignment_count; i++)
        json_array_append_new(
            assignments, grade_to_json("id", grades->assignments[i].id, &student->assignments[i]));
    for (guint i = 0; i < grades->exercise_count; i++)
        json_array_append_new(exercises,
                              exercise_to_json(grades->exercises[i].id, &student->exercises[i]));
    json_object_set_new(object, "assignments", assignments);
    json_object_set_new(object, "exercises", exercises);
    return object;
}

static json_t *column_to_json(const char *id, const char *title, double max_score)
{
    return json_pack("{sososo}", "id", json_text(id), "title", json_text(title), "max_score",
                     json_amount(max_score));
}

static json_t *course_to_json(const ClassGrades *grades)
{
    json_t *assignments = json_array(), *exercises = json_array();
    for (guint i = 0; i < grades->assignment_count; i++) {
        const AssignmentColumn *column = &grades->assignments[i];
        json_t *object = column_to_json(column->id, column->title, column->max_score);
        set_time(object, "due", column->due);
        json_array_append_new(assignments, object);
    }
    for (guint i = 0; i < grades->exercise_count; i++) {
        const ExerciseColumn *column = &grades->exercises[i];
        json_t *object = column_to_json(column->id, column->title, column->max_score);
        json_set_text(object, "assignment", grades->assignments[column->assignment].id);
        json_array_append_new(exercises, object);
    }
    return json_pack("{sososo}", "title", json_text(grades->title), "assignments", assignments,
                     "exercises", exercises);
}

gboolean export_json(const Export *export, GError **error G_GNUC_UNUSED)
{
    const ClassGrades *grades = export->grades;
    g_autoptr(json_t) course = course_to_json(grades);
    g_autofree char *course_text = json_to_text(course, FALSE);
    g_string_append_printf(export->text, "{\"format\":%d,\n\"course\":%s,\n\"students\":[",
                           EXPORT_JSON_FORMAT, course_text);
    for (guint i = 0; i < grades->student_count; i++) {
        g_autoptr(json_t) student = student_to_json(grades, &grades->students[i]);
        g_autofree char *text = json_to_text(student, FALSE);
        g_string_append_printf(export->text, "%s\n%s", i > 0 ? "," : "", text);
    }
    g_string_append(export->text, "\n]}\n");
    return TRUE;
}
