#include "base/disk.h"
#include "base/text.h"
#include "cli/msp430_program.h"
#include "msp430/hex.h"
#include "msp430/listing.h"

static char *device, *listing_path;

static const GOptionEntry options[] = {
    PROGRAM_DEVICE_OPTION(&device),
    {"listing", 'l', 0, G_OPTION_ARG_FILENAME, &listing_path, "Also write a listing", "FILE"},
    {0},
};

static char *printable_listing(const Msp430Image *image)
{
    g_autofree char *listing = msp430_listing(image);
    return text_printable(listing, -1);
}

static gboolean check_not_a_source(const Program *program, const char *output, GError **error)
{
    g_autofree char *target = output ? realpath(output, NULL) : NULL;
    for (guint i = 0; target && i < program->files->len; i++) {
        g_autofree char *source = realpath(fileset_at(program->files, i)->path, NULL);
        if (g_strcmp0(source, target) == 0)
            return error_set(error, ERROR_INPUT, "%s is a source; choose another name to write to",
                             output);
    }
    return TRUE;
}

static int run(const Invocation *invocation, GError **error)
{
    g_auto(Program) program = {0};
    if (!program_load(&program, invocation, device, error) ||
        !check_not_a_source(&program, invocation->output, error) ||
        !check_not_a_source(&program, listing_path, error))
        return EXIT_FAULTS;
    bool wants_hex = strcmp(invocation->format, "hex") == 0;
    g_autofree char *listing = listing_path || !wants_hex ? printable_listing(program.image) : NULL;
    g_autofree char *hex = wants_hex ? msp430_hex_write(program.image) : NULL;
    if (!listing_path || disk_write(listing_path, listing, -1, error))
        invocation_write(invocation, wants_hex ? hex : listing, error);
    return 0;
}

const Command asm_command = {
    .name = "asm",
    .arguments = "FILE...",
    .least_arguments = 1,
    .most_arguments = G_MAXUINT,
    .summary = "Assemble MSP430 source into Intel HEX or a listing",
    .common = OPTION_OUTPUT,
    .formats = WORDS("hex", "listing"),
    .options = options,
    .run = run,
};
