/* How `sim` and `asm` get a program from the files on their command line. */
#pragma once

#include "cli/command.h"
#include "msp430/load.h"

/* Owns its members. */
typedef struct {
    FileSet *files; /* those named, then those that they include */
    GPtrArray *diagnostics;
    Msp430Image *image;
} Program;

#define PROGRAM_DEVICE_OPTION(target)                                                              \
    {                                                                                              \
        "device", 0, 0, G_OPTION_ARG_FILENAME, target,                                             \
            "F149, G2553, F5529, FR6989, FG4618 or FR2355 (default: F149, if the program fits "    \
            "it)",                                                                                 \
            "NAME"                                                                                 \
    }

/* Prints the assembler's errors and warnings. `device` may be NULL. */
gboolean program_load(Program *program, const Invocation *invocation, const char *device,
                      GError **error);
void program_clear(Program *program);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Program, program_clear)
