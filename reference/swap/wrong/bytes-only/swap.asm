swap:   push.b  r4
        push.b  r5
        pop.b   r4
        pop.b   r5
        ret
