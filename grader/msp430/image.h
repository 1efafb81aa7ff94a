/* A program ready to run: its bytes, what each is for, and where in the source they came from. */
#pragma once

#include "msp430/device.h"
#include "msp430/isa.h"

/* What a byte of the address space is used for. */
enum {
    MSP430_USE_LOADED = 1,
    MSP430_USE_RESERVED = 2,    /* set aside with no value */
    MSP430_USE_INSTRUCTION = 4, /* the first byte of an assembled instruction */
    MSP430_USE_LABEL = 8,
    MSP430_USE_END = 16, /* data that follows the last instruction of a section */
    MSP430_USE_TAKEN = MSP430_USE_LOADED | MSP430_USE_RESERVED,
};

/* A line of source and the bytes that it made. The strings belong to the image. */
typedef struct {
    const char *file;
    const char *text;      /* the whole line as written */
    const char *statement; /* an instruction without its label and comment, or NULL */
    int number;
    uint32_t address, size;
} Msp430Line;

typedef struct {
    const char *name;
    uint16_t value;
    bool label;
} Msp430Symbol;

typedef struct {
    const Msp430Device *device;
    uint16_t entry;
    unsigned code_size; /* bytes of flash, without the vector table */
    GArray *lines;      /* Msp430Line, in source order */
    GArray *symbols;    /* Msp430Symbol, in source order */
    GHashTable *by_name,
        *by_folded_name; /* to 1 + an index in `symbols`; to 0 if several fold alike */
    GStringChunk *strings;
    uint8_t bytes[MSP430_MEMORY_SIZE];
    uint8_t use[MSP430_MEMORY_SIZE];
    uint32_t line_at[MSP430_MEMORY_SIZE / 2]; /* for each word, 1 + its index in `lines`, or 0 */
} Msp430Image;

Msp430Image *msp430_image_new(const Msp430Device *device);
void msp430_image_free(Msp430Image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Msp430Image, msp430_image_free)

void msp430_image_store(Msp430Image *image, uint16_t address, uint8_t byte);
void msp430_image_add_symbol(Msp430Image *image, const char *name, uint16_t value, bool label);
/* Sets `entry`: the reset vector if there is one, else `fallback`. */
void msp430_image_finish(Msp430Image *image, uint16_t fallback);

/* The line that made the word at this address, or NULL. */
const Msp430Line *msp430_image_line(const Msp430Image *image, uint16_t address);
/* The symbol of this name, or failing that the only one that differs in letter case, or NULL. */
const Msp430Symbol *msp430_image_symbol(const Msp430Image *image, const char *name);
/* The first label at this address, or else the address in hexadecimal. The caller frees it. */
char *msp430_image_name(const Msp430Image *image, uint16_t address);
/* The instruction at this address as its author wrote it, or disassembled. The caller frees it. */
char *msp430_image_statement(const Msp430Image *image, const Msp430Instruction *instruction);
