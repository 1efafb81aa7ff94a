        .cdecls C,LIST,"msp430.h"
        .def    RESET
        .text
        .retain
RESET   mov.w   #__STACK_END, SP
        mov.w   #WDTPW|WDTHOLD, &WDTCTL
        mov.w   #5, R12
        call    #silnia
        jmp     $

silnia  push.w  R4
        mov.w   R12, R4
        mov.w   #1, R12
        cmp.w   #2, R4
        jlo     end
        mov.w   R4, R12
        dec.w   R12
        call    #silnia
        mov.w   R12, R13
        clr.w   R12
times   add.w   R13, R12
        dec.w   R4
        jnz     times
end     pop.w   R4
        ret

        .global __STACK_END
        .sect   .stack
        .sect   ".reset"
        .short  RESET
