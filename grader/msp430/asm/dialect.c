/* A file's dialect is told by its directives, since its extension says nothing. */
#include "msp430/asm/internal.h"

/* Later rows win: CCS shares GNU's directives, and IAR shares naken's. */
static const char *const signs[] = {
    [DIALECT_GNU] = ".section .globl .type .p2align .asciz .ascii .balign .skip .arch .cpu .text",
    [DIALECT_NAKEN] = ".msp430 .entry_point .dw .db org dw db equ",
    [DIALECT_IAR] = ("rseg aseg aseg16 public extern name module endmod common dc8 dc16 dc32 ds8 "
                     "ds16 ds32 endm end"),
    [DIALECT_CCS] = ".cdecls .sect .def .ref .retain .retainrefs .usect .asg .cstring .intvec",
};

/* Fills `unit->operands`, which tells a label named `end` from the directive. */
static void find_operands(const Assembler *as, Unit *unit, const Token *tokens)
{
    for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
        if (token == tokens || token->kind != TOKEN_NAME)
            continue;
        const Operation *before = asm_find_operation(as, token[-1].text);
        bool operand = token[-1].kind == TOKEN_SIGN
                           ? !token_is(&token[-1], ":")
                           : before && token[1].kind != TOKEN_NAME &&
                                 (token - 1 > tokens || tokens->offset > 0 ||
                                  before->flags & OPERATION_INSTRUCTION);
        if (operand && asm_find_operation(as, token->text))
            g_hash_table_add(unit->operands, (gpointer)token->text);
    }
}

static Dialect dialect_of(const Statement *statement)
{
    if (!statement->operation || statement->operation->flags & OPERATION_INSTRUCTION)
        return DIALECT_UNKNOWN;
    /* GNU puts the name after .equ and .set, and CCS before. */
    if (word_is_among(statement->name->text, ".equ .set"))
        return statement->label ? DIALECT_CCS : DIALECT_GNU;
    Dialect dialect = DIALECT_CCS;
    while (dialect > DIALECT_UNKNOWN && !word_is_among(statement->name->text, signs[dialect]))
        dialect--;
    return dialect;
}

void asm_survey(Assembler *as, Unit *unit)
{
    as->unit = unit;
    for (guint i = 0; i < unit->lines->len; i++)
        find_operands(as, unit, ((const SourceLine *)unit->lines->pdata[i])->tokens);
    for (guint i = 0; i < unit->lines->len; i++) {
        Statement statement = asm_split(as, ((const SourceLine *)unit->lines->pdata[i])->tokens);
        Dialect dialect = dialect_of(&statement);
        /* naken_asm has a .set too, but says what it is. */
        if (token_is_word(statement.name, ".msp430")) {
            unit->dialect = DIALECT_NAKEN;
            return;
        }
        unit->dialect = MAX(unit->dialect, dialect);
    }
}
