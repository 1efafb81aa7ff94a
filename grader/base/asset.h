/* Files built into the program: grader/runtime and every assets/ folder under grader/. */
#pragma once

#include "base/fileset.h"

/* The text of an asset, by its path from grader/: "report/assets/site.css". It must exist. */
const char *asset_text(const char *path);

/* The assets whose paths start with `prefix`, named by the rest. The caller owns the set. */
FileSet *asset_folder(const char *prefix);

/* For the table that the build generates. */
typedef struct {
    const char *path, *start, *end;
} Asset;
extern const Asset asset_table[];
#define ASSET_EMBED(symbol, file)                                                                  \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" file "\"\n" #symbol                    \
            "_end: .byte 0\n.popsection");                                                         \
    extern const char symbol[], symbol##_end[]
