reverse:
        mov     r12, r13
save:   push.b  @r13+
        tst.b   0(r13)
        jnz     save
back:   cmp     r13, r12
        jeq     done
        pop.b   0(r12)
        inc     r12
        jmp     back
done:   ret
