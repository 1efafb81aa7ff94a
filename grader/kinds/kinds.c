#include "kinds/kinds.h"

const Kind *const all_kinds[] = {
    NULL,
};
