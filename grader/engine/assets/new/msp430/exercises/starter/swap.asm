swap:
        ; your code
        RET
