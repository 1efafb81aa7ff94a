.msp430
; Each level holds one character, and writes it on the way back.
reverse:
        mov.w r12, r13
level:
        mov.b @r13+, r14
        tst.b r14
        jz bottom
        push r14
        call #level
        pop r14
        mov.b r14, @r12
        inc.w r12
bottom:
        ret
