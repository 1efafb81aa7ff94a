swap:   push    r4
        push    r5
        pop     r4
        mov     @sp, r5
        ret
