#include "report/site/work.h"

StudentWork *student_work_read(const ClassGrades *grades, const StudentGrades *student,
                               GError **error)
{
    g_autoptr(StudentWork) work = g_new(StudentWork, 1);
    *work = (StudentWork){grades, student,
                          g_ptr_array_new_with_free_func((GDestroyNotify)exercise_result_free),
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    for (guint i = 0; i < grades->exercise_count; i++) {
        ExerciseResult *result = grades_read_result(grades, student, i, error);
        if (!result)
            return NULL;
        g_ptr_array_add(work->results, result);
        FileSet *sources = grades_read_sources(grades, student, i, error);
        if (!sources)
            return NULL;
        g_ptr_array_add(work->sources, sources);
    }
    return g_steal_pointer(&work);
}

void student_work_free(StudentWork *work)
{
    if (!work)
        return;
    g_ptr_array_unref(work->results);
    g_ptr_array_unref(work->sources);
    g_free(work);
}

void student_work_redact(StudentWork *work)
{
    for (guint i = 0; i < work->results->len; i++) {
        ExerciseResult *result = work->results->pdata[i];
        gboolean disowned = work->student->exercises[i].disowned;
        if (disowned)
            g_ptr_array_set_size(work->sources->pdata[i], 0);
        if (disowned || exercise_result_verdict(result) == VERDICT_GRADER_ERROR) {
            g_ptr_array_set_size(result->tests, 0);
            g_ptr_array_set_size(result->notes, 0);
        } else if (!work->grades->exercises[i].show_hidden) {
            exercise_result_redact(result);
        }
    }
}
