; both: R12 = ones(R12) + ones(R13), with every other register preserved.
; You may hand in a whole CCS or IAR program instead, as long as it has the label both.

        .text
        .global both

both:
        ; Write the routine here, and end it with RET.
