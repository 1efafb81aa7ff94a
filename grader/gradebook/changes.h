/* What differs from the grades that were last reported: whose reports must be written again, and
 * whose score moved, and why. */
#pragma once

#include "gradebook/grades.h"

typedef struct {
    const char *student;
    const char *exercise; /* its id, or what changes_name_of gives */
    const char *account;  /* "3 -> 5: new work, commit 9f2c41d0aa" */
} Change;

typedef struct {
    GArray *moved;     /* of Change, with text that the grades own */
    GPtrArray *stamps; /* one for each student, then the class's */
} Changes;

/* What stands for an assignment among the ids of exercises. The caller frees it. */
char *changes_name_of(const AssignmentColumn *column);

/* Sets the `changed` flags in `grades`, and records each move in the gradebook. */
Changes *changes_find(ClassGrades *grades, GError **error);
/* Records that the reports now show these grades. */
gboolean changes_confirm(const Changes *changes, const ClassGrades *grades, GError **error);
void changes_free(Changes *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Changes, changes_free)
