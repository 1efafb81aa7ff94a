; ones: R12 = the number of bits that are set in R12. It changes R13, R14 and R15 too.

        .text
        .global ones

ones:   mov     r12, r13
        clr     r14
        mov     #16, r15
.Lbit:  rla     r13
        adc     r14
        dec     r15
        jnz     .Lbit
        mov     r14, r12
        ret
