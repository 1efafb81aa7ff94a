#include "msp430/setup.h"

#include <string.h>

void msp430_setup_init(Msp430Setup *setup, const Msp430Image *image)
{
    *setup = (Msp430Setup){
        .cells = g_array_new(FALSE, FALSE, sizeof(Msp430Cell)),
        .arguments = g_array_new(FALSE, FALSE, sizeof(uint16_t)),
        .interrupts = g_array_new(FALSE, FALSE, sizeof(Msp430Interrupt)),
    };
    msp430_setup_restart(setup, image);
}

void msp430_setup_restart(Msp430Setup *setup, const Msp430Image *image)
{
    memset(setup->registers, 0, sizeof setup->registers);
    setup->registers[MSP430_PC] = image->entry;
    setup->registers[MSP430_SP] = (uint16_t)image->device->ram.end;
    g_array_set_size(setup->cells, 0);
    g_array_set_size(setup->arguments, 0);
    g_array_set_size(setup->interrupts, 0);
}

void msp430_setup_clear(Msp430Setup *setup)
{
    g_clear_pointer(&setup->cells, g_array_unref);
    g_clear_pointer(&setup->arguments, g_array_unref);
    g_clear_pointer(&setup->interrupts, g_array_unref);
}

void msp430_setup_store(Msp430Setup *setup, uint16_t address, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Msp430Cell cell = {(uint16_t)(address + i), bytes[i]};
        g_array_append_val(setup->cells, cell);
    }
}

void msp430_setup_interrupt(Msp430Setup *setup, Msp430Interrupt interrupt)
{
    guint index = setup->interrupts->len;
    while (index > 0 &&
           g_array_index(setup->interrupts, Msp430Interrupt, index - 1).step > interrupt.step)
        index--;
    g_array_insert_val(setup->interrupts, index, interrupt);
}

Msp430Cpu *msp430_setup_new_cpu(const Msp430Setup *setup, const Msp430Image *image)
{
    Msp430Cpu *cpu = msp430_cpu_new(image);
    if (setup->fill != MSP430_ZEROS)
        msp430_cpu_scramble(cpu, setup->fill == MSP430_NOISE ? 0 : 0xFFFF);
    msp430_setup_apply(setup, cpu);
    return cpu;
}

void msp430_setup_apply(const Msp430Setup *setup, Msp430Cpu *cpu)
{
    msp430_cpu_reset(cpu);
    memcpy(cpu->r, setup->registers, sizeof cpu->r);
    cpu->r[MSP430_PC] &= 0xFFFE;
    cpu->r[MSP430_SP] &= 0xFFFE;
    cpu->r[MSP430_CG] = 0;
    cpu->strict = setup->strict;
    /* Words put at or above SP are on the stack, and may be popped. */
    unsigned top = cpu->r[MSP430_SP];
    for (guint i = 0; i < setup->cells->len; i++) {
        Msp430Cell cell = g_array_index(setup->cells, Msp430Cell, i);
        msp430_cpu_poke(cpu, cell.address, cell.byte);
        if (msp430_device_is_ram(cpu->image->device, cell.address))
            top = MAX(top, (cell.address | 1U) + 1);
    }
    for (guint i = 0; i < setup->arguments->len; i++)
        msp430_cpu_poke_word(cpu, cpu->r[MSP430_SP] -= 2,
                             g_array_index(setup->arguments, uint16_t, i));
    for (guint i = 0; i < setup->interrupts->len; i++)
        msp430_cpu_schedule(cpu, g_array_index(setup->interrupts, Msp430Interrupt, i));
    msp430_cpu_start_stack(cpu, setup->stack_budget, setup->data_end, top);
    if (setup->calls)
        msp430_cpu_call(cpu, cpu->r[MSP430_PC]);
    if (setup->sp_unset)
        msp430_cpu_forget_stack(cpu);
}
