#include "gradebook/held.h"

gboolean held_is_chosen(const ClassGrades *grades, const HeldChoice *choice,
                        const StudentGrades *student, guint exercise)
{
    return (!choice->owner || g_str_equal(choice->owner, student->owner)) &&
           (!choice->exercises ||
            g_strv_contains(choice->exercises, grades->exercises[exercise].id));
}

typedef struct {
    Decision decision;
    gboolean again;
    const char *by, *why;
} Settlement;

static gboolean settle_exercise(const ClassGrades *grades, const StudentGrades *student,
                                guint exercise, const GArray *all, const Settlement *settlement)
{
    const char *id = grades->exercises[exercise].id;
    Terms terms = policy_terms(grades->policy, student->owner, id);
    gboolean held = student->exercises[exercise].grade.state == GRADE_HELD, touched = FALSE;
    guint count;
    const Version *versions = versions_of(all, id, &count);
    for (guint i = 0; i < count; i++) {
        Weighing weighing = policy_weigh(&terms, versions, count, i);
        Decision earlier =
            decision_is_on_time(settlement->decision) ? versions[i].on_time : versions[i].on_doubt;
        if ((held && weighing_awaits(&weighing, settlement->decision)) ||
            (settlement->again && earlier != DECISION_NONE && earlier != settlement->decision)) {
            versions_settle(grades->gradebook, student->owner, &versions[i], settlement->decision,
                            settlement->by, settlement->why);
            touched = TRUE;
        }
    }
    return touched;
}

gboolean held_settle(const ClassGrades *grades, const HeldChoice *choice, Decision decision,
                     gboolean again, const char *by, const char *why, guint *count, GError **error)
{
    Settlement settlement = {decision, again, by, why};
    *count = 0;
    gradebook_begin(grades->gradebook);
    gradebook_note_run(grades->gradebook, "settle", decision_names[decision]);
    for (guint i = 0; i < grades->student_count; i++) {
        const StudentGrades *student = &grades->students[i];
        g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
        g_autoptr(GArray) versions = versions_load(grades->gradebook, student->owner, strings);
        for (guint j = 0; j < grades->exercise_count; j++)
            if (held_is_chosen(grades, choice, student, j))
                *count += settle_exercise(grades, student, j, versions, &settlement);
    }
    return gradebook_commit(grades->gradebook, error);
}
