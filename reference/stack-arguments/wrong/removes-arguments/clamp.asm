clamp:  mov     6(sp), r12
        cmp     4(sp), r12
        jge     upper
        mov     4(sp), r12
upper:  cmp     2(sp), r12
        jl      done
        mov     2(sp), r12
done:   mov     @sp, 6(sp)
        add     #6, sp
        ret
