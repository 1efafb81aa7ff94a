reverse:
        mov     r12, r4
save:   tst.b   0(r4)
        jz      back
        push.b  @r4+
        jmp     save
back:   cmp     r4, r12
        jeq     done
        pop.b   0(r12)
        inc     r12
        jmp     back
done:   ret
