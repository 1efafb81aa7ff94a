swap:   xor     r4, r5
        xor     r5, r4
        xor     r4, r5
        ret
