#pragma once

#include "course/course.h"
#include "submission/submission.h"

/* The files that an attempt at the exercise is made of: its own, then those that it borrows from
 * other exercises, named "../ID/FILE". Errors are submission_find's. The caller owns the set. */
FileSet *gather_files(Submission *submission, const Exercise *exercise, GError **error);
