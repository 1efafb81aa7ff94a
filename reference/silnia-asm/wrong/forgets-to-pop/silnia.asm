silnia: tst     r12
        jz      base
        push    r12
        dec     r12
        call    #silnia
        mov     @sp, &MPY
        mov     r12, &OP2
        mov     &RESLO, r12
        ret
base:   mov     #1, r12
        ret
