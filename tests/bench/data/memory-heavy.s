; Fills 400 words and bubble-sorts them, 60 times.
        .org  0x1100
        jmp   start
done:   jmp   done
start:  mov   #0x0A00, sp
        clr   r12
        mov   #60, r4
        mov   #1, r7
round:  mov   #0x0200, r5
fill:   mov   r7, r8
        rla   r7
        rla   r7
        add   r8, r7
        add   #12345, r7
        mov   r7, 0(r5)
        incd  r5
        cmp   #0x0520, r5
        jne   fill
        mov   #399, r6
pass:   mov   #0x0200, r5
pair:   mov   @r5+, r8
        cmp   r8, 0(r5)
        jhs   sorted
        mov   @r5, -2(r5)
        mov   r8, 0(r5)
sorted: cmp   #0x051E, r5
        jne   pair
        dec   r6
        jnz   pass
        add   &0x0390, r12
        dec   r4
        jnz   round
        jmp   done
        .org  0xFFFE
        .word 0x1100
