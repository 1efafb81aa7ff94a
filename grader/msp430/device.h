/* The chips we know: their memory maps, and the names of their registers, bits and vectors. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t start, end; /* `end` is one past the last byte */
} Msp430Range;

typedef struct {
    const char *name;   /* "MSP430F149" */
    const char *family; /* a pattern for the names of its relatives, after "msp430" */
    Msp430Range peripherals, ram, spare_ram, information, flash, vectors;
    uint16_t multiplier;   /* the address of MPY, or 0 */
    bool wide_multiplier;  /* the newer one, which has 32-bit operands too */
    uint16_t first_nmi;    /* vectors from this address up ignore GIE */
    bool extended;         /* an MSP430X core, which has PUSHM and POPM */
    bool fram;             /* program memory takes plain writes */
    const char *tables[6]; /* assets with its names, then its relatives'; ends with NULL */
} Msp430Device;

enum {
    MSP430_DEVICES = 6
};

/* The default comes first. */
extern const Msp430Device msp430_devices[MSP430_DEVICES];

static inline bool msp430_range_has(Msp430Range range, uint32_t address)
{
    return address >= range.start && address < range.end;
}

/* By name in either case, with or without "MSP430". Fails with the list of names. */
const Msp430Device *msp430_device_find(const char *name, GError **error);
/* The device that a header such as "msp430x14x.h" stands for, or NULL. */
const Msp430Device *msp430_device_for_header(const char *header);

/* Whether a program can keep variables or its stack at this address. */
bool msp430_device_is_ram(const Msp430Device *device, uint32_t address);
/* Whether anything answers at this address. */
bool msp430_device_is_mapped(const Msp430Device *device, uint32_t address);

/* Looks up a name of the device's header. A vector's value is its offset in the vector table. */
bool msp430_device_symbol(const Msp430Device *device, const char *name, uint16_t *value);
/* Appends a copy of every such name to an array that frees its strings. */
void msp430_device_list_symbols(const Msp430Device *device, GPtrArray *names);
