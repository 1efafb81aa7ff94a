squares:
        tst   r12
        jz    done
        push  r4
        mov   r12, r4
        dec   r12
        call  #squares
        mov   r4, r13
again:  add   r4, r12
        dec   r13
        jnz   again
        pop   r4
done:   ret
