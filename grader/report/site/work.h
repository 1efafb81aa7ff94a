/* One student's results and files, held only while that student's pages are written. */
#pragma once

#include "gradebook/grades.h"

typedef struct {
    const ClassGrades *grades;
    const StudentGrades *student;
    GPtrArray *results; /* of ExerciseResult, one for each ExerciseColumn */
    GPtrArray *sources; /* of FileSet, likewise */
} StudentWork;

/* NULL with an error. It borrows its arguments. */
StudentWork *student_work_read(const ClassGrades *grades, const StudentGrades *student,
                               GError **error);
void student_work_free(StudentWork *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StudentWork, student_work_free)

/* Takes out what the student may not see: the details of tests that are still hidden, work that
 * may be a classmate's, and the grader's own faults, which may quote the reference. */
void student_work_redact(StudentWork *work);
