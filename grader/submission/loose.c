/* A source of objects that has none. It is asked first, and passes on every read that is safe. */
#include "submission/loose.h"

#include <fcntl.h>
#include <git2/sys/odb_backend.h>
#include <zlib.h>

#include "base/disk.h"
#include "submission/limits.h"

enum {
    ABOVE_LIBGIT2S_OWN = 100
};

typedef struct {
    git_odb_backend backend;
    char *objects;
} Guard;

/* Any other damage is libgit2's to tell. */
static gboolean is_cut_short(int file)
{
    z_stream stream = {0};
    Bytef input[16384], output[16384];
    int status = inflateInit(&stream);
    while (status == Z_OK && stream.total_out <= 2 * (uLong)LIMIT_GIT_RECORD_BYTES) {
        ssize_t size = stream.avail_in == 0 ? read(file, input, sizeof input) : 0;
        if (size > 0) {
            stream.next_in = input;
            stream.avail_in = size;
        }
        stream.next_out = output;
        stream.avail_out = sizeof output;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    return status == Z_BUF_ERROR;
}

static int guard_read(void **data G_GNUC_UNUSED, size_t *size G_GNUC_UNUSED,
                      git_object_t *type G_GNUC_UNUSED, git_odb_backend *backend, const git_oid *id)
{
    const char *digits = git_oid_tostr_s(id);
    g_autofree char *path =
        g_strdup_printf("%s/%.2s/%s", ((Guard *)backend)->objects, digits, digits + 2);
    g_auto(Descriptor) file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || !is_cut_short(file))
        return GIT_PASSTHROUGH;
    g_autofree char *message = g_strconcat(path, " is cut short", NULL);
    git_error_set_str(GIT_ERROR_ODB, message);
    return GIT_ERROR;
}

static void guard_free(git_odb_backend *backend)
{
    g_free(((Guard *)backend)->objects);
    g_free(backend);
}

gboolean loose_guard(git_repository *repository)
{
    Guard *guard = g_new(Guard, 1);
    *guard = (Guard){{GIT_ODB_BACKEND_VERSION, .read = guard_read, .free = guard_free},
                     g_build_filename(git_repository_commondir(repository), "objects", NULL)};
    g_autoptr(git_odb) objects = NULL;
    if (git_repository_odb(&objects, repository) == 0 &&
        git_odb_add_backend(objects, &guard->backend, ABOVE_LIBGIT2S_OWN) == 0)
        return TRUE;
    guard_free(&guard->backend);
    return FALSE;
}
