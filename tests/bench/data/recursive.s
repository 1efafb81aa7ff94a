; Counts the moves of the Towers of Hanoi, with 22 discs.
        .org  0x1100
        jmp   start
done:   jmp   done
start:  mov   #0x0A00, sp
        clr   r12
        mov   #22, r13
        call  #hanoi
        xor   r14, r12
        jmp   done
hanoi:  tst   r13
        jz    back
        push  r13
        dec   r13
        call  #hanoi
        add   @sp, r12
        mov   r12, r14
        swpb  r14
        call  #hanoi
        pop   r13
back:   ret
        .org  0xFFFE
        .word 0x1100
