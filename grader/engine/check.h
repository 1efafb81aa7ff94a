/* Grades one submission against the exercises that a course has loaded. */
#pragma once

#include "course/course.h"
#include "result/result.h"
#include "submission/submission.h"

/* Everything is borrowed. */
typedef struct {
    Course *course;
    Submission *submission;
    const char *student; /* or NULL */
    guint jobs;
    gboolean may_resubmit; /* as in an Attempt */
} CheckRequest;

/* The result is the caller's, and still holds the hidden tests' details. NULL only for a fault of
 * the course or of the request: a fault of the host gives rows with the verdict grader-error. */
SubmissionResult *check_submission(const CheckRequest *request, GError **error);
