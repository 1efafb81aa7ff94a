clamp:  mov     4(sp), r12
        cmp     2(sp), r12
        jge     upper
        mov     2(sp), r12
upper:  cmp     0(sp), r12
        jl      done
        mov     0(sp), r12
done:   ret
