/* What the fuzz targets share. A target defines fuzz_setup and fuzz_input. A sanitizer's report, a
 * leak, a GLib warning or a failed g_assert is a finding. */
#pragma once

#include "course/course.h"
#include "result/result.h"

/* Called once. It makes what every input needs, and hands over the seeds. */
void fuzz_setup(void);
void fuzz_input(const File *input);

/* The shipped course, loaded once. */
const Course *fuzz_course(void);

/* Adds a seed to the folder $STACKGRADE_SEEDS. A size of -1 means up to the NUL. */
void fuzz_seed(const void *data, gssize size);
/* The same after a first line, which says what the rest is for. */
void fuzz_seed_tagged(const char *tag, const void *data, gssize size);
/* The files under a folder of the repository whose names match a pattern, as a new set. */
FileSet *fuzz_find(const char *folder, const char *pattern);

/* Undoes fuzz_seed_tagged. Returns the tag, which the caller frees; `rest` borrows from `input`. */
char *fuzz_untag(const File *input, File *rest);

/* Asserts that a row was given a failing verdict of the student's, in words. */
void fuzz_assert_explained(const TestResult *test);
