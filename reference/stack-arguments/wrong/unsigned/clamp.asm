clamp:  mov     6(sp), r12
        cmp     4(sp), r12
        jhs     upper
        mov     4(sp), r12
upper:  cmp     2(sp), r12
        jlo     done
        mov     2(sp), r12
done:   ret
