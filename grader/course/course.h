/* A course: exercises/course.yaml, and the exercises beside it. */
#pragma once

#include "course/exercise.h"

/* This file in exercises/ marks a handout, and holds the number of its format. */
#define COURSE_HANDOUT_FILE "handout.json"
#define HANDOUT_FORMAT 1

/* Owns its members. */
struct Course {
    char *root; /* absolute */
    SpecDocument *spec;
    const char *title;
    const char *id; /* what variants follow from; the title unless it is given */
    GTimeZone *timezone;
    GPtrArray *assignments; /* of Assignment */
    gboolean is_handout;    /* the students' copy, which has no reference/ */
    char *secret;           /* the text of reference/secret.txt, or NULL */
    GStrv exercise_ids;     /* all of them, loaded or not: by assignment, then by name */
    GPtrArray *exercises;   /* of Exercise: those that were loaded, in that order */
};

/* Loads the exercises named in `only`, or all of them for NULL. Both lists end with NULL.
 * Returns NULL with an ERROR_INPUT. */
Course *course_load(const char *root, const char *const *only, const Kind *const *kinds,
                    GError **error);
void course_free(Course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_free)

/* NULL unless it was loaded. */
Exercise *course_find(const Course *course, const char *id);

/* Without loading the course at `root`. */
gboolean course_has_exercise(const char *root, const char *id);

/* A new array of the loaded exercises that students may have at `now`. Adds a new line of text for
 * each of the others to `closed`, which may be NULL. */
GPtrArray *course_open_exercises(const Course *course, GDateTime *now, GPtrArray *closed);
