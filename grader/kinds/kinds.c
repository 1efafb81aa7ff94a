#include "kinds/kinds.h"

#include "kinds/c/c.h"
#include "kinds/msp430/msp430.h"
#include "kinds/predict/predict.h"
#include "kinds/quiz/quiz.h"
#include "kinds/tests/tests.h"
#include "kinds/trace/trace.h"

const Kind *const all_kinds[] = {
    &c_kind, &tests_kind, &trace_kind, &quiz_kind, &msp430_kind, &predict_kind, NULL,
};
