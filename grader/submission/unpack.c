/* libarchive reads; the files are written here, so that an archive decides only names and bytes,
 * and never a mode, an owner or where a link leads. */
#include "submission/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sys/stat.h>

#include "base/disk.h"
#include "base/text.h"
#include "submission/limits.h"

const UnpackLimits unpack_submission_limits = {LIMIT_ARCHIVE_BYTES, LIMIT_TREE_ENTRIES,
                                               LIMIT_FILE_BYTES};

typedef struct {
    struct archive *archive;
    const char *name, *folder;
    const UnpackLimits *limits;
    guint64 bytes;
    guint entries;
} Unpacking;

static gsize ending_length(const char *name)
{
    static const char *const endings[] = {".zip",     ".tar", ".tar.gz", ".tgz", ".tar.bz2",
                                          ".tar.zst", ".7z",  ".tar.xz", ".rar"};
    gsize length = strlen(name);
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        gsize ending = strlen(endings[i]);
        if (length > ending && g_ascii_strcasecmp(name + length - ending, endings[i]) == 0)
            return ending;
    }
    return 0;
}

gboolean unpack_is_archive_name(const char *name)
{
    return ending_length(name) > 0;
}

char *unpack_stem(const char *name)
{
    return g_strndup(name, strlen(name) - ending_length(name));
}

static gboolean refuse_damaged(const Unpacking *job, GError **error)
{
    /* Asked before an entry has been read, libarchive 3.6 crashes. */
    if (job->entries > 0 && archive_read_has_encrypted_entries(job->archive) > 0)
        return error_set(error, ERROR_SUBMISSION,
                         "The archive %s is locked with a password. Pack it again without one.",
                         job->name);
    g_autofree char *reason = g_strdup(archive_error_string(job->archive) ?: "it ends early");
    int cause = archive_errno(job->archive);
    if (cause == EIO || cause == ENOMEM || strcasestr(reason, "unsupported"))
        return error_set(error, ERROR_HOST, "cannot unpack %s here: %s", job->name, reason);
    return error_set(error, ERROR_SUBMISSION, "The archive %s is damaged: %s.", job->name,
                     g_strchomp(reason));
}

static gboolean count_bytes(Unpacking *job, guint64 size, GError **error)
{
    job->bytes += MIN(size, job->limits->bytes + 1);
    if (job->bytes <= job->limits->bytes)
        return TRUE;
    g_autofree char *limit = text_size(job->limits->bytes);
    return error_set(error, ERROR_SUBMISSION,
                     "The archive %s unpacks to more than the limit of %s.", job->name, limit);
}

static gboolean count_entries(Unpacking *job, guint count, GError **error)
{
    job->entries += count;
    if (job->entries <= job->limits->entries)
        return TRUE;
    g_autofree char *limit = text_count(job->limits->entries);
    return error_set(error, ERROR_SUBMISSION,
                     "The archive %s holds more than the limit of %s files and folders.", job->name,
                     limit);
}

/* Where an entry goes; NULL for one that is not wanted or would lie outside. Some Windows programs
 * write backslashes. */
static char *destination(const Unpacking *job, const char *name)
{
    g_auto(GStrv) steps = g_strsplit_set(name ?: "", "/\\", LIMIT_TREE_DEPTH + 3);
    guint count = g_strv_length(steps);
    if (count == 0 || count > LIMIT_TREE_DEPTH + 2 || !*steps[count - 1])
        return NULL;
    for (GStrv step = steps; *step; step++)
        if (g_str_equal(*step, "..") || g_str_equal(*step, ".git") ||
            g_str_equal(*step, "__MACOSX"))
            return NULL;
    g_autofree char *relative = g_strjoinv("/", steps);
    return g_build_filename(job->folder, relative, NULL);
}

/* A name that this disk cannot hold, or that another entry has taken, costs only that entry. */
static gboolean tolerate_name(const char *path, GError **error)
{
    return errno == ENOTDIR || errno == EISDIR || errno == EEXIST || errno == ELOOP ||
           errno == ENAMETOOLONG || errno == EILSEQ || errno == ENOENT || errno == EPERM ||
           error_from_errno(error, "cannot write %s", path);
}

static gboolean write_file(Unpacking *job, struct archive_entry *entry, const char *path,
                           GError **error)
{
    g_auto(Descriptor) file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return tolerate_name(path, error);
    guint64 declared = archive_entry_size(entry);
    if (declared > job->limits->file_bytes &&
        !(job->limits->keeps_archives && unpack_is_archive_name(path)))
        return count_bytes(job, declared, error) &&
               (ftruncate(file, (off_t)declared) == 0 || tolerate_name(path, error));
    char chunk[65536];
    for (la_ssize_t size; (size = archive_read_data(job->archive, chunk, sizeof chunk)) != 0;) {
        if (size < 0)
            return refuse_damaged(job, error);
        if (!count_bytes(job, size, error))
            return FALSE;
        if (!disk_write_descriptor(file, chunk, size))
            return error_from_errno(error, "cannot write %s", path);
    }
    return TRUE;
}

/* Counts the folders that it makes, which an archive need not list. */
static gboolean make_parents(Unpacking *job, const char *path, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (access(parent, F_OK) == 0 || errno != ENOENT)
        return TRUE;
    return count_entries(job, 1, error) && make_parents(job, parent, error) &&
           (mkdir(parent, 0777) == 0 || tolerate_name(parent, error));
}

static gboolean unpack_entry(Unpacking *job, struct archive_entry *entry, GError **error)
{
    g_autofree char *path = destination(job, archive_entry_pathname(entry));
    if (!count_entries(job, 1, error))
        return FALSE;
    if (!path || archive_entry_filetype(entry) == AE_IFDIR)
        return count_bytes(job, archive_entry_size(entry), error);
    if (!make_parents(job, path, error))
        return FALSE;
    unlink(path); /* As with tar, the last entry of a name counts. */
    g_autofree char *twin = destination(job, archive_entry_hardlink(entry));
    if (!twin && archive_entry_filetype(entry) == AE_IFREG)
        return write_file(job, entry, path, error);
    g_autofree char *itself = g_path_get_basename(path);
    return count_bytes(job, archive_entry_size(entry), error) &&
           ((twin ? link(twin, path) : symlink(itself, path)) == 0 || tolerate_name(path, error));
}

static gboolean unpack_entries(Unpacking *job, int descriptor, GError **error)
{
    archive_read_support_filter_gzip(job->archive);
    archive_read_support_filter_bzip2(job->archive);
    archive_read_support_filter_xz(job->archive);
    archive_read_support_filter_zstd(job->archive);
    archive_read_support_format_zip(job->archive);
    archive_read_support_format_tar(job->archive);
    archive_read_support_format_7zip(job->archive);
    archive_read_support_format_rar(job->archive);
    archive_read_support_format_rar5(job->archive);
    if (archive_read_open_fd(job->archive, descriptor, 65536) != ARCHIVE_OK)
        return unpack_is_archive_name(job->name)
                   ? refuse_damaged(job, error)
                   : error_set(error, ERROR_INPUT, "%s is not a folder or an archive", job->name);
    struct archive_entry *entry;
    for (int status; (status = archive_read_next_header(job->archive, &entry)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return refuse_damaged(job, error);
        if (!unpack_entry(job, entry, error))
            return FALSE;
    }
    return TRUE;
}

gboolean unpack_archive(const char *path, const char *folder, const UnpackLimits *limits,
                        GError **error)
{
    g_auto(Descriptor) descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return error_from_errno(error, "cannot read %s", path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_from_errno(error, "cannot make the folder %s", folder);
    /* libarchive gives names in the locale's encoding, and drops those that it cannot hold. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    g_autofree char *name = g_path_get_basename(path);
    Unpacking job = {archive_read_new(), name, folder, limits};
    gboolean unpacked = unpack_entries(&job, descriptor, error);
    archive_read_free(job.archive);
    uselocale(before);
    g_clear_pointer(&utf8, freelocale);
    return unpacked;
}
