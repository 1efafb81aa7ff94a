; clamp: R12 = value held between low and high; the three are on the stack.
; You may hand in a whole CCS or IAR program instead, as long as it has the label clamp.

        .text
        .global clamp

clamp:
        ; Write the routine here, and end it with RET.
