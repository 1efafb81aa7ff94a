/* Sections are loaded and not segments, which may also hold the file's own headers. Initialised
 * data goes both to where it is used and to where start-up code copies it from, so that a program
 * runs with start-up code or without. */
#include "msp430/elf_file.h"

#include <gelf.h>
#include <string.h>

#include "base/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

bool msp430_elf_detect(const File *file)
{
    return file->size >= SELFMAG && memcmp(file->text, ELFMAG, SELFMAG) == 0;
}

static uint64_t load_address(Elf *elf, const GElf_Shdr *section)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && section->sh_offset >= segment.p_offset &&
            section->sh_offset - segment.p_offset < segment.p_filesz)
            return segment.p_paddr + section->sh_offset - segment.p_offset;
    return section->sh_addr;
}

static gboolean load_section(const File *file, Elf *elf, const GElf_Shdr *section,
                             Msp430Image *image, GError **error)
{
    bool empty = section->sh_type == SHT_NOBITS;
    uint64_t copy = empty ? section->sh_addr : load_address(elf, section);
    if (MAX(section->sh_addr, copy) + section->sh_size > MSP430_MEMORY_SIZE)
        return error_set(error, ERROR_SUBMISSION,
                         "%s has a section beyond 0xFFFF; link it for 16-bit "
                         "addresses, as with -Ttext=0x1100 -Tdata=0x200",
                         file->path);
    if (!empty && section->sh_offset + section->sh_size > file->size)
        return error_set(error, ERROR_SUBMISSION, "%s is cut short", file->path);
    /* Linkers reserve the stack as a section that ends at the top of RAM. */
    if (empty && section->sh_addr + section->sh_size == image->device->ram.end)
        return TRUE;
    for (uint64_t i = 0; i < section->sh_size; i++) {
        if (empty) {
            image->use[section->sh_addr + i] |= MSP430_USE_RESERVED;
            continue;
        }
        uint8_t byte = (uint8_t)file->text[section->sh_offset + i];
        msp430_image_store(image, (uint16_t)(section->sh_addr + i), byte);
        msp430_image_store(image, (uint16_t)(copy + i), byte);
    }
    return TRUE;
}

static void load_symbols(Elf *elf, Elf_Scn *table, const GElf_Shdr *header, Msp430Image *image)
{
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && i < MSP430_MEMORY_SIZE && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (name && *name && strnlen(name, 256) < 256 && GELF_ST_TYPE(symbol.st_info) <= STT_FUNC &&
            symbol.st_value < MSP430_MEMORY_SIZE && symbol.st_shndx != SHN_UNDEF)
            msp430_image_add_symbol(image, name, (uint16_t)symbol.st_value,
                                    symbol.st_shndx != SHN_ABS);
    }
}

gboolean msp430_elf_read(const File *file, Msp430Image *image, GError **error)
{
    elf_version(EV_CURRENT);
    g_autofree char *copy = g_memdup2(file->text, file->size);
    g_autoptr(Elf) elf = elf_memory(copy, file->size);
    GElf_Ehdr header;
    if (!elf || !gelf_getehdr(elf, &header) || header.e_machine != EM_MSP430 ||
        gelf_getclass(elf) != ELFCLASS32)
        return error_set(error, ERROR_SUBMISSION, "%s is not an ELF file for the MSP430",
                         file->path);
    if (header.e_type != ET_EXEC)
        return error_set(error, ERROR_SUBMISSION,
                         "%s is an object file; link it first, or give the "
                         "assembly that the compiler writes with -S",
                         file->path);
    if (header.e_shnum > 1024 || header.e_phnum > 1024 || !elf_nextscn(elf, NULL))
        return error_set(error, ERROR_SUBMISSION, "%s has no readable table of sections",
                         file->path);
    for (Elf_Scn *next = NULL; (next = elf_nextscn(elf, next));) {
        GElf_Shdr section;
        if (!gelf_getshdr(next, &section))
            return error_set(error, ERROR_SUBMISSION, "%s is damaged: %s", file->path,
                             elf_errmsg(-1));
        if (section.sh_type == SHT_SYMTAB && image->symbols->len == 0)
            load_symbols(elf, next, &section, image);
        if (section.sh_flags & SHF_ALLOC && section.sh_size > 0 &&
            !load_section(file, elf, &section, image, error))
            return FALSE;
    }
    msp430_image_finish(image, (uint16_t)header.e_entry);
    return TRUE;
}
