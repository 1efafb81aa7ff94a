swap:   push    r4
        mov     r5, r6
        pop     r5
        mov     r6, r4
        ret
