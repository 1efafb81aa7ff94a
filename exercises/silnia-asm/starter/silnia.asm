; silnia: R12 = R12!, by recursion. R4 to R10 are preserved.
; You may hand in a whole CCS or IAR program instead, as long as it has the label silnia.

        .text
        .global silnia

silnia:
        ; Write the routine here, and end it with RET.
