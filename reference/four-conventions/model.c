#include "model.h"

static int direction(const Model *m)
{
    return m->convention == PRE_INCREMENT || m->convention == POST_INCREMENT ? 1 : -1;
}

/* With a "pre" convention sp points at the top item; with a "post" one, at the cell after it. */
static int top_cell(const Model *m)
{
    bool pre = m->convention == PRE_DECREMENT || m->convention == PRE_INCREMENT;
    return pre ? m->sp : m->sp - direction(m);
}

static bool exists(int cell)
{
    return cell >= 0 && cell < CELLS;
}

void model_reset(Model *m, Convention c)
{
    static const int empty[] = {CELLS, CELLS - 1, -1, 0};
    m->convention = c;
    m->sp = empty[c];
}

bool model_push(Model *m, int value)
{
    int cell = top_cell(m) + direction(m);
    if (!exists(cell))
        return false;
    m->cells[cell] = value;
    m->sp += direction(m);
    return true;
}

bool model_pop(Model *m, int *value)
{
    int cell = top_cell(m);
    if (!exists(cell))
        return false;
    *value = m->cells[cell];
    m->sp -= direction(m);
    return true;
}
