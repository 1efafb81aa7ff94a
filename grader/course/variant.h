/* The values that an exercise's `vary` gives one student, and their places in a text: {{name}}.
 * A `char *` result is new and the caller's. */
#pragma once

#include "course/course.h"

/* What an exercise varies. NULL stands for nothing, in every function here. */
typedef struct Variation Variation;

/* One value for each name: a table from text to text, which it owns. */
typedef GHashTable Variant;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Variant, g_hash_table_unref)

/* Reads the map under `vary`, reporting through spec_fail. The spec must outlive the result. */
Variation *variation_read(const Spec *map);
void variation_free(Variation *variation);
/* Reports at `place` the first {{name}} in `text` that the variation lacks. */
void variation_check(const Variation *variation, const Spec *place, const char *text);
/* How many variants of `text` there are, or of the whole exercise for NULL; at most G_MAXUINT. */
guint variation_count(const Variation *variation, const char *text);
/* Number `index` of those. The names that `text` does not use take their first value. */
Variant *variation_nth(const Variation *variation, const char *text, guint index);

/* The same on every machine and in every release. `student` may be NULL, for the sample variant,
 * or a practice id, which never gives the student's own variant while there is another. */
Variant *variant_draw(const Variation *variation, const Exercise *exercise, const char *student);
char *variant_expand(const Variant *variant, const char *text);
/* Only the {{names}} of a text, each followed by a line end. */
char *variant_placeholders(const char *text);
/* "n = 3, word = kot", by name: equal variants give equal texts. */
char *variant_describe(const Variant *variant);

/* An id without its letter case, Unicode form and outer blanks; "" for NULL. */
char *student_id_normalise(const char *id);
/* A fresh id, "ana (practice 41207)", to pass wherever a student's is taken. */
char *student_id_for_practice(const char *id);
gboolean student_id_is_practice(const char *id);
/* The normalised id of the student behind any id. */
char *student_id_owner(const char *id);
