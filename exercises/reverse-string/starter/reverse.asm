; reverse: reverses the zero-terminated string at R12, in place. R4 to R10 are preserved.
; You may hand in a whole CCS or IAR program instead, as long as it has the label reverse.

        .text
        .global reverse

reverse:
        ; Write the routine here, and end it with RET.
