/* Assignments group a course's exercises under an opening and a due time. */
#pragma once

#include "course/spec.h"

typedef struct {
    const char *id, *title; /* the spec's */
    GStrv exercises;
    GDateTime *opens, *due; /* NULL when not given */
} Assignment;

/* Reads course.yaml's `assignments`, reporting through spec_fail. The caller owns the array. */
GPtrArray *assignments_read(const Spec *list, GTimeZone *timezone, const char *const *exercise_ids);

/* NULL when the exercise is in none. */
const Assignment *assignment_of(const GPtrArray *assignments, const char *exercise_id);
