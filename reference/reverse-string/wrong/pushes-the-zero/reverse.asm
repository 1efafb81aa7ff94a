reverse:
        mov     r12, r13
save:   push.b  @r13
        tst.b   0(r13)
        jz      back
        inc     r13
        jmp     save
back:   pop.b   0(r12)
        inc     r12
        cmp     r12, r13
        jhs     back
        ret
