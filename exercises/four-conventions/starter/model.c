#include "model.h"

void model_reset(Model *m, Convention c)
{
}

bool model_push(Model *m, int value)
{
    return false;
}

bool model_pop(Model *m, int *value)
{
    return false;
}
