/* Reference texts drawn from the table of commands, so that they stay in step with --help. */
#pragma once

#include "cli/command.h"

/* An option as the writers need it. Its strings are never freed. */
typedef struct {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* "FILE", "text|json", or NULL for a flag */
    const char *description;
    gboolean repeats;
} ManualOption;

/* A new array of ManualOption. */
GArray *manual_options(const Command *command);

void completion_write_bash(GString *out);
void completion_write_zsh(GString *out);
