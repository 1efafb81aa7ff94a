#include "kinds/kinds.h"

#include "kinds/c/c.h"
#include "kinds/quiz/quiz.h"

const Kind *const all_kinds[] = {
    &c_kind,
    &quiz_kind,
    NULL,
};
