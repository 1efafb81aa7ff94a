; Adds up the numbers 1 to 20, while the button may interrupt it at any moment.

        .global total
        .bss    total, 4

        .text
main:   clr     r15
        mov     #20, r14
        eint
.Lnext: add     r14, r15
        dec     r14
        jnz     .Lnext
        dint
        jmp     $

        .sect   PORT1_VECTOR
        .word   button
        .sect   RESET_VECTOR
        .word   main
