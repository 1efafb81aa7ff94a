#include "kinds/kinds.h"

#include "kinds/quiz/quiz.h"

const Kind *const all_kinds[] = {
    &quiz_kind,
    NULL,
};
