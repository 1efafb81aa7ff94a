#include "submission/export.h"

#include <fcntl.h>
#include <sys/sendfile.h>

#include "base/disk.h"
#include "submission/limits.h"

typedef struct {
    Tree *tree;
    guint entries_left;
    gsize bytes_left; /* an archive's own limits cover what is spooled */
} Export;

static gboolean write_spooled(int spool, const Node *node, int file)
{
    off_t offset = node->offset, end = offset + (off_t)node->size;
    if (offset < 0)
        return ftruncate(file, (off_t)node->size) == 0;
    while (offset < end && sendfile(file, spool, &offset, end - offset) > 0)
        continue;
    return offset == end;
}

static gboolean write_file(Export *export, const Node *node, const char *path, GError **error)
{
    g_autoptr(FileSet) set = fileset_new();
    const File *source = NULL;
    if (!node->spooled &&
        !(source = tree_read(export->tree, node, export->bytes_left, set, "", error)))
        return FALSE;
    export->bytes_left -= source ? source->size : 0;
    g_auto(Descriptor) file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (file >= 0 && (source ? disk_write_descriptor(file, source->text, source->size)
                                 : write_spooled(export->tree->spool, node, file))) ||
           error_from_errno(error, "cannot write %s", path);
}

static gboolean write_folder(Export *export, Node *folder, const char *path, GError **error)
{
    if (g_mkdir_with_parents(path, 0777) != 0)
        return error_from_errno(error, "cannot make the folder %s", path);
    gboolean written = tree_list(export->tree, folder, error);
    for (guint i = 0; written && i < folder->children->len; i++) {
        Node *node = folder->children->pdata[i];
        g_autofree char *inner = g_build_filename(path, node->name, NULL);
        if (export->entries_left-- == 0)
            return error_set(error, ERROR_INPUT, "there are too many files to write in %s", path);
        /* One student's outlandish path must not stop a whole class's download. */
        if (strlen(inner) >= PATH_MAX || node->depth > LIMIT_TREE_DEPTH)
            continue;
        if (node->type == NODE_FOLDER)
            written = write_folder(export, node, inner, error);
        else if (node->type == NODE_FILE)
            written = write_file(export, node, inner, error);
        else if (node->type == NODE_LINK)
            written = symlink(node->name, inner) == 0 ||
                      error_from_errno(error, "cannot write %s", inner);
    }
    return written;
}

gboolean export_tree(Tree *tree, const char *folder, guint most_entries, GError **error)
{
    Export export = {tree, most_entries, LIMIT_ARCHIVE_BYTES};
    return write_folder(&export, tree->root, folder, error);
}
