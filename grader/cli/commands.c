#include "cli/command.h"

const Command *const all_commands[] = {
    NULL,
};
