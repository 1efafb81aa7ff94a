/* The course and the id that `start` leaves in a student's folder, so that later commands need no
 * options. */
#pragma once

#include "base/error.h"

#define ENROLMENT_FILE ".stackgrade.yaml"

typedef enum {
    ENROLMENT_WORK,
    ENROLMENT_PRACTICE /* never handed in */
} Purpose;

/* Owns its members. All are NULL outside such a folder. */
typedef struct {
    char *root;   /* absolute */
    char *course; /* an absolute path or a URL; NULL for the default course */
    char *student;
    char *below; /* the first part of the way from the root to the path that was asked about */
    Purpose purpose;
} Enrolment;

/* That of the folder that holds `path`, looking no higher than the top of its repository. NULL,
 * with an ERROR_INPUT, only when its file is damaged. */
Enrolment *enrolment_find(const char *path, GError **error);
void enrolment_free(Enrolment *enrolment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Enrolment, enrolment_free)

/* Writes the file, unless it says this already. `course` and `student` may be NULL. */
gboolean enrolment_save(const char *root, const char *course, const char *student, Purpose purpose,
                        GError **error);
