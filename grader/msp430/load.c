#include "msp430/load.h"

#include "base/error.h"
#include "msp430/elf_file.h"
#include "msp430/hex.h"

/* The first address that the image uses and its device lacks, or 0. */
static uint32_t find_stray_byte(const Msp430Image *image)
{
    for (uint32_t address = 0; address < MSP430_MEMORY_SIZE; address++)
        if (image->use[address] & MSP430_USE_TAKEN &&
            !msp430_device_is_mapped(image->device, address))
            return address;
    return 0;
}

static Msp430Image *load_image(const File *file, const Msp430Device *device, GError **error)
{
    g_autoptr(Msp430Image) image = msp430_image_new(device);
    if (!(msp430_elf_detect(file) ? msp430_elf_read : msp430_hex_read)(file, image, error))
        return NULL;
    uint32_t stray = find_stray_byte(image);
    if (stray)
        error_set(error, ERROR_SUBMISSION, "%s uses 0x%04X, where the %s has no memory", file->path,
                  stray, device->name);
    return stray ? NULL : g_steal_pointer(&image);
}

static bool is_empty(const Msp430Image *image)
{
    for (uint32_t address = 0; address < MSP430_MEMORY_SIZE; address++)
        if (image->use[address] & MSP430_USE_LOADED)
            return false;
    return true;
}

Msp430Image *msp430_load(const FileSet *files, const Msp430AsmOptions *options,
                         GPtrArray *diagnostics, GError **error)
{
    for (guint i = 0; i < files->len; i++) {
        const File *file = fileset_at(files, i);
        if (!msp430_elf_detect(file) && !msp430_hex_detect(file))
            continue;
        if (files->len > 1) {
            error_set(error, ERROR_SUBMISSION,
                      "%s is already linked, so it cannot join other files", file->path);
            return NULL;
        }
        Msp430Image *image = NULL;
        for (size_t next = 0; !options->device && !image && next < MSP430_DEVICES; next++)
            image = load_image(file, &msp430_devices[next], NULL);
        return image ? image
                     : load_image(file, options->device ? options->device : msp430_devices, error);
    }
    g_autoptr(Msp430Image) image = msp430_assemble(files, options, diagnostics);
    if (image && !is_empty(image))
        return g_steal_pointer(&image);
    error_set(error, ERROR_SUBMISSION,
              image ? "the source holds no code or data" : "the program does not assemble");
    return NULL;
}
