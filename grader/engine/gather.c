#include "engine/gather.h"

#include "base/text.h"

FileSet *gather_files(Submission *submission, const Exercise *exercise, GError **error)
{
    const char *const *all_ids = (const char *const *)exercise->course->exercise_ids;
    g_autoptr(FileSet) files = submission_find(
        submission, exercise->id, (const char *const *)exercise->files, all_ids, error);
    for (guint i = 0; files && i < exercise->borrowed->len; i++) {
        const char *path = exercise->borrowed->pdata[i];
        g_auto(GStrv) parts = g_strsplit(path, "/", 2);
        g_autoptr(FileSet) found =
            submission_find(submission, parts[0], WORDS(parts[1]), all_ids, error);
        if (!found)
            return NULL;
        const File *file = fileset_at(found, 0);
        g_autofree char *name = g_strconcat("../", path, NULL);
        fileset_add(files, name, file->path, file->text, (gssize)file->size);
    }
    return g_steal_pointer(&files);
}
