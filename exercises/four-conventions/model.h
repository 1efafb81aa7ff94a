#ifndef MODEL_H
#define MODEL_H

#include <stdbool.h>

#define CELLS 4

typedef enum { PRE_DECREMENT, POST_DECREMENT, PRE_INCREMENT, POST_INCREMENT } Convention;

typedef struct {
    int cells[CELLS];
    int sp;
    Convention convention;
} Model;

/* Makes the stack empty and leaves the cells alone. */
void model_reset(Model *m, Convention c);
/* Both give false, with nothing changed, when they cannot be done. */
bool model_push(Model *m, int value);
bool model_pop(Model *m, int *value);

#endif
