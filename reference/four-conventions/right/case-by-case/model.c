/* Each convention written out with C's own ++ and --. */
#include <stdlib.h>

#include "model.h"

static int empty_sp(Convention c)
{
    return c == PRE_DECREMENT ? CELLS : c == POST_DECREMENT ? CELLS - 1 : c == PRE_INCREMENT ? -1 : 0;
}

void model_reset(Model *m, Convention c)
{
    m->convention = c;
    m->sp = empty_sp(c);
}

bool model_push(Model *m, int value)
{
    if (abs(m->sp - empty_sp(m->convention)) == CELLS)
        return false;
    switch (m->convention) {
    case PRE_DECREMENT: m->cells[--m->sp] = value; break;
    case POST_DECREMENT: m->cells[m->sp--] = value; break;
    case PRE_INCREMENT: m->cells[++m->sp] = value; break;
    case POST_INCREMENT: m->cells[m->sp++] = value; break;
    }
    return true;
}

bool model_pop(Model *m, int *value)
{
    if (m->sp == empty_sp(m->convention))
        return false;
    switch (m->convention) {
    case PRE_DECREMENT: *value = m->cells[m->sp++]; break;
    case POST_DECREMENT: *value = m->cells[++m->sp]; break;
    case PRE_INCREMENT: *value = m->cells[m->sp--]; break;
    case POST_INCREMENT: *value = m->cells[--m->sp]; break;
    }
    return true;
}
