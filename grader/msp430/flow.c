#include "msp430/flow.h"

/* Adds the addresses that can run after an instruction. */
static void follow(const Msp430Instruction *instruction, bool into_calls, Msp430Flow *flow,
                   GArray *todo)
{
    uint16_t next = instruction->address + instruction->size;
    bool calls = into_calls && instruction->opcode == MSP430_CALL;
    if (msp430_falls_through(instruction))
        g_array_append_val(todo, next);
    if (instruction->opcode == MSP430_JUMP)
        g_array_append_val(todo, instruction->target.value);
    else if (msp430_is_return(instruction))
        flow->returns = true;
    else if (!calls && !msp430_writes_register(instruction, MSP430_PC))
        return;
    else if ((calls || instruction->opcode == MSP430_MOV) &&
             msp430_is_constant(&instruction->source))
        g_array_append_val(todo, instruction->source.value);
    else
        flow->opaque = true;
}

Msp430Flow msp430_flow(const Msp430Image *image, uint16_t start, bool into_calls,
                       GHashTable *reached)
{
    Msp430Flow flow = {0};
    g_autoptr(GHashTable) seen = reached ? g_hash_table_ref(reached) : g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) todo = g_array_new(FALSE, FALSE, sizeof start);
    g_array_append_val(todo, start);
    for (guint i = 0; i < todo->len; i++) {
        uint16_t address = g_array_index(todo, uint16_t, i);
        if (!g_hash_table_add(seen, GUINT_TO_POINTER(address)))
            continue;
        if (!(image->use[address] & MSP430_USE_INSTRUCTION)) {
            flow.opaque |=
                (image->use[address] & (MSP430_USE_LOADED | MSP430_USE_END)) == MSP430_USE_LOADED;
            continue;
        }
        Msp430Instruction instruction = msp430_decode(image->bytes, address, true);
        flow.instructions++;
        follow(&instruction, into_calls, &flow, todo);
    }
    return flow;
}
