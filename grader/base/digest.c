#include "base/digest.h"

#include <link.h>
#include <string.h>

Digest *digest_new(const char *purpose)
{
    Digest *digest = g_checksum_new(G_CHECKSUM_SHA256);
    digest_add_text(digest, purpose);
    return digest;
}

void digest_add_number(Digest *digest, gint64 number)
{
    gint64 little_endian = GINT64_TO_LE(number);
    g_checksum_update(digest, (const guchar *)&little_endian, sizeof little_endian);
}

void digest_add(Digest *digest, const void *data, gsize size)
{
    digest_add_number(digest, (gint64)size);
    g_checksum_update(digest, data, (gssize)size);
}

void digest_add_text(Digest *digest, const char *text)
{
    if (text)
        digest_add(digest, text, strlen(text));
    else
        digest_add_number(digest, -1);
}

void digest_add_files(Digest *digest, const FileSet *files)
{
    digest_add_number(digest, files->len);
    for (guint i = 0; i < files->len; i++) {
        digest_add_text(digest, fileset_at(files, i)->name);
        digest_add(digest, fileset_at(files, i)->text, fileset_at(files, i)->size);
    }
}

/* The first object is the program, and its notes hold the linker's hash of it. */
static int add_notes(struct dl_phdr_info *object, size_t size G_GNUC_UNUSED, void *digest)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE)
            digest_add(digest, (void *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz);
    }
    return 1;
}

void digest_add_grader(Digest *digest)
{
    dl_iterate_phdr(add_notes, digest);
}

const char *digest_finish(Digest *digest)
{
    return g_checksum_get_string(digest);
}
