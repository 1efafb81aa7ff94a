        .text
        .globl  clamp
        .equ    HIGH_BOUND, 4
        .equ    LOW_BOUND, 6
        .equ    VALUE, 8

clamp:  push    r4
        mov     sp, r4
        mov     LOW_BOUND(r4), r12
        cmp     r12, VALUE(r4)
        jl      1f
        mov     HIGH_BOUND(r4), r12
        cmp     VALUE(r4), r12
        jl      1f
        mov     VALUE(r4), r12
1:      pop     r4
        ret
