#include "machine.h"

Status machine_run(const Instruction *program, int length, void (*print)(int value))
{
    return HALTED;
}
