; A bitwise CRC of 25 x 65,535 numbers.
        .org  0x1100
        jmp   start
done:   jmp   done
start:  mov   #0x0A00, sp
        clr   r12
        mov   #25, r4
outer:  mov   #0xFFFF, r5
number: xor   r5, r12
        mov   #8, r6
shift:  rla   r12
        jnc   next
        xor   #0x1021, r12
next:   dec   r6
        jnz   shift
        dec   r5
        jnz   number
        add   r4, r12
        dec   r4
        jnz   outer
        jmp   done
        .org  0xFFFE
        .word 0x1100
