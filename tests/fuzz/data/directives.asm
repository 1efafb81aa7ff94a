; What the course's own programs do not use: macros, conditions, repeats and expressions.
        .cdecls C,LIST,"msp430.h"
#define TWICE(x) ((x) * 2)
#ifdef TWICE
SIZE    .equ    TWICE(3) << 1 | ~0FFFEh & 0b11 % 2
#else
        .include "self"
#endif
save    .macro  first, second
        push    first
        push.b  second
        .endm
load    MACRO   value
        LOCAL   again
again   mov     #value, R5
        ENDM
        .bss    buffer, SIZE
        .data
text    .string "a\n", 'b', 0
        .align  2
        .text
RESET:  mov     #__STACK_END, SP
        .if     SIZE > 2 && SIZE != 5
        save    R4, &buffer
        .elseif $ == 0
        load    1
        .endif
        .rept   2
1:      dec     2(SP)
        jnz     1b
        .endr
        jmp     $
        .sect   ".reset"
        .short  RESET
        END
