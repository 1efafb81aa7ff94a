clamp:  mov     6(sp), r12
upper:  cmp     2(sp), r12
        jl      done
        mov     2(sp), r12
done:   ret
