/* How the class's reports put grades and times into words. A `char *` result is the caller's. */
#pragma once

#include "gradebook/grades.h"

/* "2.5 / 4", "excused" or "not graded". */
char *wording_grade(const Grade *grade);
/* What qualifies that, such as "held for a TA; 1 day late, -10%"; "" for nothing. */
char *wording_remark(const Grade *grade);
/* "2027-03-01 23:59 CET", in the course's time zone. */
char *wording_time(const ClassGrades *grades, gint64 seconds);
/* Which work was graded for exercise `index`, any extension, and what the tests gave if that is not
 * the grade; "" for nothing. */
char *wording_origin(const ClassGrades *grades, const StudentGrades *student, guint index);

/* The style of a grade on a page: "full", "part", "zero", "held" or "none". */
const char *wording_style(const ExerciseGrade *exercise);
/* Whether nothing was handed in, or only the starter. */
gboolean wording_is_absent(const ExerciseGrade *exercise);
/* The verdict, or "not started"; "" where nothing could be graded. */
const char *wording_outcome(const ExerciseGrade *exercise);
/* The address of a student's page from the class page. */
char *wording_link(const StudentGrades *student);
/* Whether an assignment is more than a column for one exercise that is in none. */
gboolean wording_has_heading(const ClassGrades *grades, guint assignment);
/* Whether a student's status leaves a TA nothing to do. */
gboolean wording_is_settled(const StudentGrades *student);
