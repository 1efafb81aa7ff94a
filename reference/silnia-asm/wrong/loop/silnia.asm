silnia: mov     r12, r13
        mov     #1, r12
next:   tst     r13
        jz      done
        mov     r13, &MPY
        mov     r12, &OP2
        mov     &RESLO, r12
        dec     r13
        jmp     next
done:   ret
