#include "submission/pack.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

#include "base/disk.h"

enum {
    FIXED_TIME = 946728000 /* zip cannot hold a date before 1980 */
};

static la_ssize_t append(struct archive *zip G_GNUC_UNUSED, void *bytes, const void *data,
                         size_t size)
{
    g_string_append_len(bytes, data, (gssize)size);
    return (la_ssize_t)size;
}

static gboolean add_entry(struct archive *zip, const File *file)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, file->name);
    archive_entry_set_mode(entry, AE_IFREG | (g_str_has_prefix(file->text, "#!") ? 0755 : 0644));
    archive_entry_set_size(entry, (la_int64_t)file->size);
    archive_entry_set_mtime(entry, FIXED_TIME, 0);
    gboolean added = archive_write_header(zip, entry) >= ARCHIVE_WARN &&
                     archive_write_data(zip, file->text, file->size) == (la_ssize_t)file->size;
    archive_entry_free(entry);
    return added;
}

gboolean pack_zip(const char *path, const FileSet *files, GError **error)
{
    /* libarchive marks names as UTF-8 only when that is the locale's encoding. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    g_autoptr(GString) bytes = g_string_new(NULL);
    struct archive *zip = archive_write_new();
    gboolean packed = archive_write_set_format_zip(zip) == ARCHIVE_OK &&
                      archive_write_set_bytes_in_last_block(zip, 1) == ARCHIVE_OK &&
                      archive_write_open(zip, bytes, NULL, append, NULL) == ARCHIVE_OK;
    for (guint i = 0; packed && i < files->len; i++)
        packed = add_entry(zip, fileset_at(files, i));
    packed = (packed && archive_write_close(zip) == ARCHIVE_OK) ||
             error_set(error, ERROR_HOST, "cannot write %s: %s", path, archive_error_string(zip));
    archive_write_free(zip);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    return packed && disk_write(path, bytes->str, (gssize)bytes->len, error);
}
