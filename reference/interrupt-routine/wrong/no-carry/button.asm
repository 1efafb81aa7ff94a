button: push    r15
        mov.b   &P1IN, r15
        add     r15, &total
        pop     r15
        reti
