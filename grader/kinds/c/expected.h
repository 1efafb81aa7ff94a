/* What one run of the reference showed, and so what a student's run must show. It is kept as JSON,
 * in the cache and in handouts. */
#pragma once

#include "kinds/c/model.h"

typedef enum {
    LEAKS_UNCHECKED, /* the reference itself loses memory here, so the driver must be to blame */
    LEAKS_OWN,       /* only the driver's blocks are lost, so those of the solution count */
    LEAKS_LOST,      /* it keeps some to the end, so only blocks that nothing points to count */
    LEAKS_UNFREED,   /* it frees all that it takes */
} LeakCheck;

typedef struct {
    GString *streams[STREAM_COUNT]; /* normalised; NULL where it is not compared in full */
    int exit_status, signal;
    gboolean may_exit; /* the solution's own code may end the program */
    LeakCheck leaks;
    const json_t *nesting; /* for each function that must recurse, how deeply the reference does */
} Expected;

void expected_clear(Expected *expected);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Expected, expected_clear)

LeakCheck expected_leak_check(const Run *run);

/* A new object. Standard output is kept, though it may later be dropped as not compared. */
json_t *expected_record(const CTest *test, const Run *run, Program *program, gboolean reports);
/* With what the test states put in place of what was recorded. It borrows from `recorded`. */
Expected expected_read(const CTest *test, const json_t *recorded);

const GString *run_stream(const Run *run, Stream stream);
/* How the process ended, as its parent would see it; but 0 after a `void main`. */
int run_exit_status(const Run *run, Program *program);
/* A new text in which line ends are LF and no line, nor the whole, ends in blanks. */
GString *text_normalise(const char *text, gsize size);
