#ifndef MACHINE_H
#define MACHINE_H

#define DATA_SIZE 16
#define RETURN_SIZE 8

typedef enum { PUSH, DUP, SWAP, SUB, MUL, PRINT, JZ, CALL, RET, HALT } Operation;

typedef struct {
    Operation operation;
    int n; /* for PUSH, JZ and CALL */
} Instruction;

typedef enum { HALTED, UNDERFLOWED, OVERFLOWED } Status;

Status machine_run(const Instruction *program, int length, void (*print)(int value));

#endif
