#include "msp430/image.h"

#include <string.h>

Msp430Image *msp430_image_new(const Msp430Device *device)
{
    Msp430Image *image = g_new0(Msp430Image, 1);
    image->device = device;
    image->lines = g_array_new(FALSE, FALSE, sizeof(Msp430Line));
    image->symbols = g_array_new(FALSE, FALSE, sizeof(Msp430Symbol));
    image->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    image->by_folded_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    image->strings = g_string_chunk_new(4096);
    return image;
}

void msp430_image_free(Msp430Image *image)
{
    if (!image)
        return;
    g_array_unref(image->lines);
    g_array_unref(image->symbols);
    g_hash_table_unref(image->by_name);
    g_hash_table_unref(image->by_folded_name);
    g_string_chunk_free(image->strings);
    g_free(image);
}

void msp430_image_store(Msp430Image *image, uint16_t address, uint8_t byte)
{
    const Msp430Device *device = image->device;
    bool fresh = !(image->use[address] & MSP430_USE_LOADED);
    if (fresh && msp430_range_has(device->flash, address))
        image->code_size++;
    image->bytes[address] = byte;
    image->use[address] |= MSP430_USE_LOADED;
}

void msp430_image_add_symbol(Msp430Image *image, const char *name, uint16_t value, bool label)
{
    Msp430Symbol symbol = {g_string_chunk_insert(image->strings, name), value, label};
    g_array_append_val(image->symbols, symbol);
    if (label)
        image->use[value] |= MSP430_USE_LABEL;
    if (g_hash_table_contains(image->by_name, name))
        return;
    gpointer place = GUINT_TO_POINTER(image->symbols->len);
    char *folded = g_ascii_strdown(name, -1);
    g_hash_table_insert(image->by_name, (gpointer)symbol.name, place);
    g_hash_table_insert(image->by_folded_name, folded,
                        g_hash_table_contains(image->by_folded_name, folded) ? NULL : place);
}

void msp430_image_finish(Msp430Image *image, uint16_t fallback)
{
    uint16_t reset = msp430_word_at(image->bytes, MSP430_RESET_VECTOR);
    bool erased = !(image->use[MSP430_RESET_VECTOR] & MSP430_USE_LOADED) || reset == 0xFFFF;
    image->entry = (erased ? fallback : reset) & 0xFFFE;
}

const Msp430Line *msp430_image_line(const Msp430Image *image, uint16_t address)
{
    uint32_t place = image->line_at[address / 2];
    return place ? &g_array_index(image->lines, Msp430Line, place - 1) : NULL;
}

const Msp430Symbol *msp430_image_symbol(const Msp430Image *image, const char *name)
{
    g_autofree char *folded = g_ascii_strdown(name, -1);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(image->by_name, name));
    if (!place)
        place = GPOINTER_TO_UINT(g_hash_table_lookup(image->by_folded_name, folded));
    return place ? &g_array_index(image->symbols, Msp430Symbol, place - 1) : NULL;
}

char *msp430_image_name(const Msp430Image *image, uint16_t address)
{
    for (guint i = 0; image->use[address] & MSP430_USE_LABEL && i < image->symbols->len; i++) {
        const Msp430Symbol *symbol = &g_array_index(image->symbols, Msp430Symbol, i);
        if (symbol->label && symbol->value == address)
            return g_strdup(symbol->name);
    }
    return g_strdup_printf("0x%04X", address);
}

char *msp430_image_statement(const Msp430Image *image, const Msp430Instruction *instruction)
{
    const Msp430Line *line = msp430_image_line(image, instruction->address);
    if (line && line->statement && line->address == instruction->address)
        return g_strdup(line->statement);
    if (instruction->opcode == MSP430_CALL && msp430_is_constant(&instruction->source)) {
        g_autofree char *name = msp430_image_name(image, instruction->source.value);
        return g_strconcat("call #", name, NULL);
    }
    return msp430_disassemble(instruction);
}
