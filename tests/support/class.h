/* For tests of a class's run: a course in course/, repositories in class/ and grades in out/. */
#pragma once

#include "support/support.h"

/* The quizzes "one" and "two", each of five questions; the last of "one" is hidden. With `terms`,
 * such as "due: 2020-03-27 23:59", they are the assignment "week", in Warsaw's time zone. */
void write_class_course(const char *terms);
/* Writes a sheet whose first `right` answers are right into class/STUDENT. */
void write_answers(const char *student, const char *exercise, int right);
/* The same, and commits it with a date in Warsaw's time, or NULL for now. */
void hand_in(const char *student, const char *exercise, int right, const char *date);

/* `batch` over class/, or `collect`, as of a time in Warsaw. They must succeed. */
const char *batch_at(const char *time);
void collect_at(const char *time);
/* `batch` over class/ with these further options. */
Outcome batch_with(const char *options);

/* A student's row of out/grades.csv, without its id and line end. */
const char *grades_row(const char *student);
/* The student's first LMS column in out/: a score, or "not due", "held", "excused" or "ungraded".
 */
const char *lms_cell(const char *student);
/* The number that a query on FOLDER's gradebook gives. */
gint64 stored_number(const char *folder, const char *sql);
