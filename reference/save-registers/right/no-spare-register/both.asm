        .cdecls C,LIST,"msp430.h"
        .ref    ones
        .def    both
        .text
both    sub.w   #8, SP
        mov.w   R13, 6(SP)
        mov.w   R14, 4(SP)
        mov.w   R15, 2(SP)
        call    #ones
        mov.w   R12, 0(SP)
        mov.w   6(SP), R12
        call    #ones
        add.w   @SP, R12
        mov.w   2(SP), R15
        mov.w   4(SP), R14
        mov.w   6(SP), R13
        add.w   #8, SP
        ret
