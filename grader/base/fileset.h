/* Named files in memory: a submission's, a reference's, a starter's. */
#pragma once

#include <glib.h>

typedef struct {
    char *name; /* what the exercise calls it: "licz.c" */
    char *path; /* where it was found, for messages: "zadanie 1/Countdown/LICZ.C" */
    char *text; /* any bytes, followed by a NUL */
    gsize size;
} File;

/* An array of File, which it owns. */
typedef GPtrArray FileSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileSet, g_ptr_array_unref)

FileSet *fileset_new(void);
/* Copies its arguments. A size of -1 means up to the NUL. The set owns the result. */
File *fileset_add(FileSet *set, const char *name, const char *path, const char *text, gssize size);
File *fileset_add_copy(FileSet *set, const File *file);
/* NULL when no file has that name. */
const File *fileset_find(const FileSet *set, const char *name);

static inline gboolean file_is_c_source(const File *file)
{
    return g_str_has_suffix(file->name, ".c") || g_str_has_suffix(file->name, ".C");
}

static inline const File *fileset_at(const FileSet *set, guint index)
{
    return set->pdata[index];
}
