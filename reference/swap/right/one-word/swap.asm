#include "msp430.h"
        NAME    main
        PUBLIC  main
        ORG     0FFFEh
        DC16    main
        RSEG    CSTACK
        RSEG    CODE
main:   MOV     #SFE(CSTACK), SP
        MOV.W   #WDTPW+WDTHOLD, &WDTCTL
        CALL    #swap
        JMP     $

swap    PUSH    R4
        MOV     R5, R4
        POP     R5
        RET
        END
