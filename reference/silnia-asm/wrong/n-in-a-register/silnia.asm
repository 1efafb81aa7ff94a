silnia: tst     r12
        jz      base
        mov     r12, r13
        dec     r12
        call    #silnia
        mov     r13, &MPY
        mov     r12, &OP2
        mov     &RESLO, r12
        ret
base:   mov     #1, r12
        ret
