button: push    #0
        mov.b   &P1IN, 0(sp)
        add     @sp+, &total
        jnc     done
        inc     &total+2
done:   reti
