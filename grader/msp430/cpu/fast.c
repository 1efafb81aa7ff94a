/* The fast executor. An instruction is translated once into an entry of `cpu->ops`, which names a
 * handler made for its opcode, width and addressing modes. Each handler ends by calling the next,
 * with the clock and the flags as arguments; the optimiser turns those calls into jumps, and
 * without it FAST_SLICE bounds their depth.
 *
 * A handler deals only with the uneventful case. Before it changes anything it tests the traits of
 * the memory that it touches and the bounds of the stack, and on any doubt leaves the instruction
 * to the general executor. So no check is skipped here, and no fault is diagnosed here. */
#include "msp430/cpu/alu.h"
#include "msp430/cpu/internal.h"

#include <string.h>

/* The clock's low half counts steps down and its high half counts cycles up, in one addition. */
#define STATE Msp430Cpu *cpu, const Msp430Op *op, uint32_t clock, uint32_t result, uint32_t overflow
#define PASS cpu, op, clock, result, overflow

typedef uint32_t Handler(STATE);

/* R3 always holds 0, so a constant is R3 plus an offset, and so is an absolute address. */
typedef enum {
    VALUE,
    IMMEDIATE,
    INDIRECT,
    INDEXED,
    INCREMENT,
    SOURCES
} Source;

#define EACH_SOURCE(X, ...)                                                                        \
    X(VALUE, __VA_ARGS__)                                                                          \
    X(IMMEDIATE, __VA_ARGS__)                                                                      \
    X(INDIRECT, __VA_ARGS__) X(INDEXED, __VA_ARGS__) X(INCREMENT, __VA_ARGS__)
#define EACH_FORM(X, opcode)                                                                       \
    EACH_SOURCE(X, opcode, 0, 0)                                                                   \
    EACH_SOURCE(X, opcode, 0, 1) EACH_SOURCE(X, opcode, 1, 0) EACH_SOURCE(X, opcode, 1, 1)

/* clang-format off */
#define EACH_BINARY(X)                                                                             \
    EACH_FORM(X, MOV) EACH_FORM(X, ADD) EACH_FORM(X, ADDC) EACH_FORM(X, SUBC) EACH_FORM(X, SUB)    \
    EACH_FORM(X, CMP) EACH_FORM(X, DADD) EACH_FORM(X, BIT) EACH_FORM(X, BIC) EACH_FORM(X, BIS)     \
    EACH_FORM(X, XOR) EACH_FORM(X, AND)

/* Name and body of the other handlers. Jumps, sources and shifts keep the order of their enums. */
#define EACH_OTHER(X)                                                                              \
    X(JNE, jump(PASS, MSP430_JNE)) X(JEQ, jump(PASS, MSP430_JEQ)) X(JNC, jump(PASS, MSP430_JNC))   \
    X(JC, jump(PASS, MSP430_JC)) X(JN, jump(PASS, MSP430_JN)) X(JGE, jump(PASS, MSP430_JGE))       \
    X(JL, jump(PASS, MSP430_JL)) X(JMP, jump(PASS, MSP430_JMP))                                    \
    X(PUSH_VALUE, push(PASS, VALUE, false)) X(PUSH_IMMEDIATE, push(PASS, IMMEDIATE, false))        \
    X(PUSH_INDIRECT, push(PASS, INDIRECT, false)) X(PUSH_INDEXED, push(PASS, INDEXED, false))      \
    X(PUSH_INCREMENT, push(PASS, INCREMENT, false))                                                \
    X(PUSH_BYTE, push(PASS, VALUE, true)) X(PUSH_BYTE_1, push(PASS, IMMEDIATE, true))              \
    X(PUSH_BYTE_2, push(PASS, INDIRECT, true)) X(PUSH_BYTE_3, push(PASS, INDEXED, true))           \
    X(PUSH_BYTE_4, push(PASS, INCREMENT, true))                                                    \
    X(RRC, shift(PASS, MSP430_RRC, false)) X(SWPB, shift(PASS, MSP430_SWPB, false))                \
    X(RRA, shift(PASS, MSP430_RRA, false)) X(SXT, shift(PASS, MSP430_SXT, false))                  \
    X(RRC_BYTE, shift(PASS, MSP430_RRC, true)) X(RRA_BYTE, shift(PASS, MSP430_RRA, true))          \
    X(SHIFT_MEMORY, shift_memory(PASS, false)) X(SHIFT_MEMORY_BYTE, shift_memory(PASS, true))      \
    X(ADD_SP, adjust_sp(PASS, MSP430_ADD)) X(SUB_SP, adjust_sp(PASS, MSP430_SUB))                  \
    X(MOV_SP, adjust_sp(PASS, MSP430_MOV)) X(BR, branch(PASS))                                     \
    X(CALL, call(PASS)) X(RET, ret(PASS)) X(SET_FLAGS, set_flags(PASS))
/* clang-format on */

#define NAME_OTHER(name, body) DO_##name,
enum {
    UNTRANSLATED,
    GENERAL,
    EACH_OTHER(NAME_OTHER) FIRST_BINARY
};

#define BINARY_INDEX(source, opcode, byte, to_memory)                                              \
    (FIRST_BINARY + ((((opcode)-MSP430_MOV) * 2 + (byte)) * 2 + (to_memory)) * SOURCES + (source))

static Handler *const handlers[BINARY_INDEX(0, MSP430_AND + 1, 0, 0)];

/* Kept out of line, so that handlers hold only their own work. */
static __attribute__((noinline)) uint32_t leave(STATE)
{
    cpu->r[MSP430_PC] = (uint16_t)(2 * (op - cpu->ops));
    cpu->r[MSP430_SR] = alu_flags_into_sr(cpu->r[MSP430_SR], (AluFlags){result, overflow});
    return clock;
}

MSP430_INLINE uint32_t go_to(STATE, const Msp430Op *next)
{
    clock += op->cost;
    op = next;
    if (G_UNLIKELY((uint16_t)clock == 0))
        return leave(PASS);
    return handlers[op->handler](PASS);
}

MSP430_INLINE bool can_read(const Msp430Cpu *cpu, uint16_t address, bool byte)
{
    return G_LIKELY(!(cpu->traits[address] & (TRAIT_UNMAPPED | (byte ? 0 : TRAIT_ODD))));
}

MSP430_INLINE bool can_write(const Msp430Cpu *cpu, uint16_t address, bool byte)
{
    return G_LIKELY(!(cpu->traits[address] & ~(byte ? TRAIT_ODD : 0)));
}

MSP430_INLINE uint16_t load(const Msp430Cpu *cpu, uint16_t address, bool byte)
{
    uint16_t word = 0;
    memcpy(&word, cpu->memory + address, byte ? 1 : 2);
    return GUINT16_FROM_LE(word);
}

MSP430_INLINE void store(Msp430Cpu *cpu, uint16_t address, uint16_t value, bool byte)
{
    value = GUINT16_TO_LE(value);
    memcpy(cpu->memory + address, &value, byte ? 1 : 2);
}

/* The source's value, or its address if it is in memory. */
MSP430_INLINE uint16_t source_base(const Msp430Cpu *cpu, const Msp430Op *op, Source source)
{
    if (source == IMMEDIATE)
        return op->source_offset;
    bool has_offset = source == VALUE || source == INDEXED;
    return (uint16_t)(cpu->r[op->source] + (has_offset ? op->source_offset : 0));
}

MSP430_INLINE int words_of(Source source)
{
    return source == IMMEDIATE || source == INDEXED ? 2 : 1;
}

MSP430_INLINE uint32_t binary(STATE, Source source, Msp430Opcode opcode, bool byte, bool to_memory)
{
    uint16_t from = source_base(cpu, op, source);
    uint16_t to = to_memory ? (uint16_t)(cpu->r[op->target] + op->target_offset) : 0;
    if (source >= INDIRECT && !can_read(cpu, from, byte))
        return leave(PASS);
    if (source == INCREMENT && G_UNLIKELY(op->source == MSP430_SP && from >= cpu->stack.top))
        return leave(PASS);
    if (to_memory && !(alu_stores(opcode) ? can_write(cpu, to, byte) : can_read(cpu, to, byte)))
        return leave(PASS);

    uint16_t value = source >= INDIRECT ? load(cpu, from, byte) : from;
    if (source == INCREMENT)
        cpu->r[op->source] = from + op->source_offset;
    AluFlags flags = {result, overflow};
    value = alu_compute(opcode, byte, value, to_memory ? load(cpu, to, byte) : cpu->r[op->target],
                        &flags);
    if (alu_stores(opcode) && to_memory)
        store(cpu, to, value, byte);
    else if (alu_stores(opcode))
        cpu->r[op->target] = value;
    return go_to(cpu, op, clock, flags.result, flags.overflow, op + words_of(source) + to_memory);
}

MSP430_INLINE uint32_t shift(STATE, Msp430Opcode opcode, bool byte)
{
    AluFlags flags = {result, overflow};
    cpu->r[op->source] = alu_compute(opcode, byte, cpu->r[op->source], 0, &flags);
    return go_to(cpu, op, clock, flags.result, flags.overflow, op + 1);
}

/* The target's offset holds the opcode. */
MSP430_INLINE uint32_t shift_memory(STATE, bool byte)
{
    uint16_t address = source_base(cpu, op, INDEXED);
    if (!can_write(cpu, address, byte))
        return leave(PASS);
    AluFlags flags = {result, overflow};
    uint16_t value = load(cpu, address, byte);
    store(cpu, address, alu_compute((Msp430Opcode)op->target_offset, byte, value, 0, &flags), byte);
    return go_to(cpu, op, clock, flags.result, flags.overflow, cpu->ops + op->next / 2);
}

/* A branch to the return address is a return, which the monitor must see. */
MSP430_INLINE uint32_t branch(STATE)
{
    uint16_t to = source_base(cpu, op, VALUE) & 0xFFFE;
    if (cpu->stack.depth > 0 && cpu->stack.frames[cpu->stack.depth - 1].return_address == to)
        return leave(PASS);
    return go_to(PASS, cpu->ops + to / 2);
}

/* The offsets hold the flags to clear and to set. */
MSP430_INLINE uint32_t set_flags(STATE)
{
    unsigned sr = alu_flags_into_sr(0, (AluFlags){result, overflow});
    AluFlags flags = alu_flags_from_sr((sr & ~op->source_offset) | op->target_offset);
    return go_to(cpu, op, clock, flags.result, flags.overflow, op + 1);
}

MSP430_INLINE uint32_t jump(STATE, Msp430Condition condition)
{
    if (alu_holds(condition, (AluFlags){result, overflow}))
        return go_to(PASS, cpu->ops + op->target_offset);
    return go_to(PASS, op + 1);
}

/* Moves SP, if the stack has room. */
MSP430_INLINE bool move_sp(Msp430Cpu *cpu, uint16_t sp)
{
    if (G_UNLIKELY(sp < cpu->stack.floor))
        return false;
    if (G_UNLIKELY(sp < cpu->stack.lowest))
        cpu->stack.lowest = sp;
    cpu->r[MSP430_SP] = sp;
    return true;
}

MSP430_INLINE bool push_value(Msp430Cpu *cpu, uint16_t value, bool byte)
{
    uint16_t slot = cpu->r[MSP430_SP] - 2;
    if (G_UNLIKELY(slot == 0xFFFE) || !can_write(cpu, slot, false) || !move_sp(cpu, slot))
        return false;
    store(cpu, slot, value, byte);
    return true;
}

MSP430_INLINE uint32_t push(STATE, Source source, bool byte)
{
    uint16_t from = source_base(cpu, op, source);
    if (source >= INDIRECT && !can_read(cpu, from, byte))
        return leave(PASS);
    if (!push_value(cpu, source >= INDIRECT ? load(cpu, from, byte) : from, byte))
        return leave(PASS);
    if (source == INCREMENT)
        cpu->r[op->source] = from + op->source_offset;
    return go_to(PASS, op + words_of(source));
}

MSP430_INLINE uint32_t adjust_sp(STATE, Msp430Opcode opcode)
{
    AluFlags flags = {result, overflow};
    uint16_t sp =
        alu_compute(opcode, false, source_base(cpu, op, VALUE), cpu->r[MSP430_SP], &flags) & 0xFFFE;
    if (G_UNLIKELY(sp > cpu->stack.top) || !move_sp(cpu, sp))
        return leave(PASS);
    return go_to(cpu, op, clock, flags.result, flags.overflow, cpu->ops + op->next / 2);
}

MSP430_INLINE uint32_t call(STATE)
{
    uint16_t routine = source_base(cpu, op, VALUE) & 0xFFFE;
    uint16_t slot = cpu->r[MSP430_SP] - 2;
    if (G_UNLIKELY(cpu->stack.depth == MSP430_MAX_FRAMES) || !push_value(cpu, op->next, false))
        return leave(PASS);
    cpu->stack.frames[cpu->stack.depth++] = (Msp430Frame){slot, op->next, op->address, routine};
    return go_to(PASS, cpu->ops + routine / 2);
}

MSP430_INLINE uint32_t ret(STATE)
{
    uint16_t slot = cpu->r[MSP430_SP];
    uint16_t to = load(cpu, slot, false);
    if (G_UNLIKELY(cpu->stack.depth == 0))
        return leave(PASS);
    const Msp430Frame *frame = &cpu->stack.frames[cpu->stack.depth - 1];
    if (G_UNLIKELY(frame->slot != slot || frame->return_address != to))
        return leave(PASS);
    cpu->stack.depth--;
    cpu->r[MSP430_SP] = slot + 2;
    return go_to(PASS, cpu->ops + to / 2);
}

#define DEFINE_OTHER(name, body)                                                                   \
    static uint32_t do_##name(STATE)                                                               \
    {                                                                                              \
        return body;                                                                               \
    }
#define DEFINE_BINARY(source, opcode, byte, to_memory)                                             \
    DEFINE_OTHER(opcode##_##source##_##byte##to_memory,                                            \
                 binary(PASS, source, MSP430_##opcode, byte, to_memory))
EACH_OTHER(DEFINE_OTHER)
EACH_BINARY(DEFINE_BINARY)

#define LIST_OTHER(name, body) [DO_##name] = do_##name,
#define LIST_BINARY(source, opcode, byte, to_memory)                                               \
    [BINARY_INDEX(source, MSP430_##opcode, byte, to_memory)] =                                     \
        do_##opcode##_##source##_##byte##to_memory,
static Handler *const handlers[] = {
    [UNTRANSLATED] = leave, [GENERAL] = leave, EACH_OTHER(LIST_OTHER) EACH_BINARY(LIST_BINARY)};

bool fast_run(Msp430Cpu *cpu, unsigned count)
{
    const Msp430Op *op = &cpu->ops[cpu->r[MSP430_PC] / 2];
    if (op->handler <= GENERAL)
        return false;
    AluFlags flags = alu_flags_from_sr(cpu->r[MSP430_SR]);
    uint32_t clock = handlers[op->handler](cpu, op, count, flags.result, flags.overflow);
    cpu->steps += count - (uint16_t)clock;
    cpu->cycles += clock >> 16;
    return (uint16_t)clock == 0;
}

static Source source_of(const Msp430Operand *operand)
{
    static const Source sources[] = {
        [MSP430_MODE_REGISTER] = VALUE,      [MSP430_MODE_CONSTANT] = VALUE,
        [MSP430_MODE_IMMEDIATE] = IMMEDIATE, [MSP430_MODE_INDIRECT] = INDIRECT,
        [MSP430_MODE_INCREMENT] = INCREMENT, [MSP430_MODE_INDEXED] = INDEXED,
        [MSP430_MODE_ABSOLUTE] = INDEXED,
    };
    return sources[operand->mode];
}

static uint8_t base_register(const Msp430Operand *operand)
{
    bool fixed = msp430_is_constant(operand) || operand->mode == MSP430_MODE_ABSOLUTE;
    return fixed ? MSP430_CG : operand->reg;
}

/* An instruction whose destination is PC, SP, SR or R3. */
static unsigned choose_special(const Msp430Instruction *instruction, Msp430Op *op)
{
    Msp430Opcode opcode = instruction->opcode;
    uint16_t value = instruction->source.value;
    if (!instruction->byte && msp430_is_return(instruction))
        return DO_RET;
    bool moves = opcode == MSP430_MOV && !instruction->byte;
    if (moves && op->target == MSP430_PC && source_of(&instruction->source) <= IMMEDIATE)
        return DO_BR;
    if (moves && op->target == MSP430_SP && instruction->source.mode == MSP430_MODE_REGISTER)
        return DO_MOV_SP;
    if (instruction->byte || !msp430_is_constant(&instruction->source))
        return GENERAL;
    if (op->target == MSP430_SP && value < 0x8000 && value % 2 == 0 &&
        (opcode == MSP430_ADD || opcode == MSP430_SUB))
        return opcode == MSP430_ADD ? DO_ADD_SP : DO_SUB_SP;
    bool nop = opcode == MSP430_MOV && op->target == MSP430_CG;
    bool flags = (opcode == MSP430_BIC || opcode == MSP430_BIS) && op->target == MSP430_SR &&
                 !(value & ~MSP430_SR_FLAGS);
    if (nop) {
        op->target_offset = op->next / 2;
        return DO_JMP;
    }
    if (!flags || instruction->size != 2)
        return GENERAL;
    op->target_offset = opcode == MSP430_BIS ? value : 0;
    return DO_SET_FLAGS;
}

static unsigned choose_binary(const Msp430Instruction *instruction, Msp430Op *op)
{
    Source source = source_of(&instruction->source);
    bool to_memory = instruction->target.mode != MSP430_MODE_REGISTER;
    if (!to_memory && op->target <= MSP430_CG)
        return choose_special(instruction, op);
    if (source == INCREMENT && to_memory && op->source == op->target)
        return GENERAL;
    return BINARY_INDEX(source, instruction->opcode, instruction->byte, to_memory);
}

static unsigned choose_unary(const Msp430Instruction *instruction, Msp430Op *op)
{
    Source source = source_of(&instruction->source);
    if (instruction->opcode == MSP430_CALL)
        return source <= IMMEDIATE && op->source != MSP430_SP ? DO_CALL : GENERAL;
    if (instruction->opcode == MSP430_PUSH) {
        /* The operand is read after SP has dropped. */
        bool on_stack = op->source == MSP430_SP;
        if (on_stack && (source == INDIRECT || source == INCREMENT))
            return GENERAL;
        op->source_offset -= on_stack ? 2 : 0;
        return (instruction->byte ? DO_PUSH_BYTE : DO_PUSH_VALUE) + source;
    }
    if (source == INDIRECT || source == INDEXED) {
        op->target_offset = (uint16_t)instruction->opcode;
        return instruction->byte ? DO_SHIFT_MEMORY_BYTE : DO_SHIFT_MEMORY;
    }
    if (source != VALUE || op->source <= MSP430_CG)
        return GENERAL;
    if (instruction->byte)
        return instruction->opcode == MSP430_RRC ? DO_RRC_BYTE : DO_RRA_BYTE;
    return DO_RRC + instruction->opcode - MSP430_RRC;
}

static unsigned choose(const Msp430Cpu *cpu, const Msp430Instruction *instruction, Msp430Op *op)
{
    if (cpu_is_idle_loop(cpu, instruction))
        return GENERAL;
    if (instruction->opcode == MSP430_JUMP) {
        op->target_offset /= 2;
        return DO_JNE + instruction->condition;
    }
    /* PC and SR are not kept up to date between handlers. */
    if (op->source == MSP430_PC || op->source == MSP430_SR)
        return GENERAL;
    if (msp430_has_two_operands(instruction->opcode))
        return choose_binary(instruction, op);
    bool unary = instruction->opcode >= MSP430_RRC && instruction->opcode <= MSP430_CALL;
    return unary ? choose_unary(instruction, op) : GENERAL;
}

void fast_translate(Msp430Cpu *cpu, const Msp430Instruction *instruction)
{
    unsigned end = (unsigned)instruction->address + instruction->size;
    Msp430Op *op = &cpu->ops[instruction->address / 2];
    if (op->handler != UNTRANSLATED || end >= MSP430_MEMORY_SIZE)
        return;
    *op = (Msp430Op){
        .source = base_register(&instruction->source),
        .target = base_register(&instruction->target),
        .source_offset = instruction->source.value,
        .target_offset = instruction->target.value,
        .cost = ((uint32_t)instruction->cycles << 16) - 1,
        .address = instruction->address,
        .next = (uint16_t)end,
    };
    if (instruction->source.mode == MSP430_MODE_INCREMENT)
        op->source_offset = instruction->byte && op->source != MSP430_SP ? 1 : 2;
    op->handler = (uint16_t)choose(cpu, instruction, op);
    for (unsigned address = instruction->address; address < end; address++)
        cpu->traits[address] |= TRAIT_TRANSLATED;
}
