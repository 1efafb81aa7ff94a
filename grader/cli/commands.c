#include "cli/command.h"

extern const Command show_command;
extern const Command check_command;
extern const Command doctor_command;
extern const Command sim_command;
extern const Command asm_command;
extern const Command new_command;
extern const Command verify_command;
extern const Command explain_command;

const Command *const all_commands[] = {
    &show_command,    &check_command, &doctor_command, &new_command, &verify_command,
    &explain_command, &sim_command,   &asm_command,    NULL,
};
