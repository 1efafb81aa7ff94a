#include "cli/command.h"

extern const Command show_command;
extern const Command check_command;

const Command *const all_commands[] = {
    &show_command,
    &check_command,
    NULL,
};
