/* One value in a frame, or a result: the ways in which people write it. */
#pragma once

#include <glib.h>

#define FIELD_UNKNOWN "?"
/* For a field that a frame lacks, such as main's return address. */
#define FIELD_ABSENT "-"
/* In a key that is never shown, this parts values that are each right. */
#define FIELD_OR "\x1F"

/* Each gives a new list. An answer is right when the two lists have a text in common. */
GStrv field_answer_readings(const char *answer);
GStrv field_key_readings(const char *key);
gboolean field_readings_agree(GStrv answer, GStrv key);

/* The three in one. */
gboolean field_matches(const char *answer, const char *key);
