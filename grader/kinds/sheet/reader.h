/* Reads answers.txt: one `name = value` a line, as people really type and save it. */
#pragma once

#include "base/error.h"
#include "base/fileset.h"

enum {
    ANSWERS_LONGEST_VALUE = 16 << 10
};

typedef struct {
    char *value; /* valid UTF-8, with plain blanks, dashes and quotes; may be empty */
    int line;
    gsize first_length; /* of the part that stands on its first line */
    char *longer;       /* with the stray lines just below it, which may be more of it; or NULL */
} Entry;

/* Owns its members. */
typedef struct {
    GPtrArray *entries; /* for each name, a GArray of the Entry values given for it */
    GArray *strays;     /* of Entry: the lines that answer nothing, whole */
} Answers;

/* `names` ends with NULL. Returns NULL, with an ERROR_SUBMISSION, for a file that is not plain
 * text. */
Answers *answers_read(const File *file, const char *const *names, GError **error);
void answers_free(Answers *answers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answers, answers_free)

/* What is left of a name when case, blanks, - and _ are set aside. The caller frees it. */
char *answers_name_key(const char *name);
