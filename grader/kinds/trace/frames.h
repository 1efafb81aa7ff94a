/* A stack as an answer: its frames bottom first, (3,a6) (2,a3). */
#pragma once

#include <glib.h>

enum {
    FRAMES_MOST = 200
};

/* `fields` names the fields of a frame and ends with NULL. These are as in an AnswerType. */
char *frames_fault(const char *const *fields, gboolean may_lack_fields, const char *answer);
double frames_credit(const char *const *fields, const char *answer, const char *key, char **remark);
