; button: adds the byte at &P1IN to the 32-bit total, and leaves every register as it was.

        .text
        .global button

button:
        ; Write the interrupt routine here.
        ret
