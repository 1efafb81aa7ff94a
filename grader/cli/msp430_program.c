#include "cli/msp430_program.h"

#include "base/disk.h"

enum {
    MOST_FILE_BYTES = 64 << 20
};

/* Windows writes paths with backslashes. */
static const File *include_from_disk(const char *name, const char *from, void *data)
{
    FileSet *files = data;
    g_autofree char *folder = g_path_get_dirname(from);
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *path = strcmp(folder, ".") == 0 || g_path_is_absolute(slashed)
                                ? g_strdup(slashed)
                                : g_build_filename(folder, slashed, NULL);
    const File *file = fileset_find(files, path);
    return file ? file : disk_read(files, path, path, MOST_FILE_BYTES, NULL);
}

gboolean program_load(Program *program, const Invocation *invocation, const char *device,
                      GError **error)
{
    *program = (Program){fileset_new(), msp430_diagnostics_new()};
    Msp430AsmOptions options = {.include = include_from_disk, .include_data = program->files};
    if (device && !(options.device = msp430_device_find(device, error)))
        return FALSE;
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    for (GStrv path = invocation->arguments; *path; path++) {
        File *file = disk_read(program->files, *path, *path, MOST_FILE_BYTES, error);
        if (!file)
            return FALSE;
        g_ptr_array_add(named, file);
    }
    program->image = msp430_load(named, &options, program->diagnostics, error);
    for (guint i = 0; i < program->diagnostics->len; i++) {
        g_autofree char *text = msp430_diagnostic_format(program->diagnostics->pdata[i]);
        cli_say("%s", text);
    }
    if (program->image && !device && program->image->device != msp430_devices)
        cli_say("note: taking this for an %s program; --device chooses another",
                program->image->device->name);
    return program->image != NULL;
}

void program_clear(Program *program)
{
    g_clear_pointer(&program->image, msp430_image_free);
    g_clear_pointer(&program->diagnostics, g_ptr_array_unref);
    g_clear_pointer(&program->files, g_ptr_array_unref);
}
