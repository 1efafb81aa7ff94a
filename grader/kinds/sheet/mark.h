/* Marks the answers of a sheet against one variant's solution. */
#pragma once

#include "kinds/sheet/reader.h"
#include "kinds/sheet/sheet.h"
#include "result/result.h"

/* Everything is borrowed. */
typedef struct {
    const Sheet *sheet;
    const File *file;
    const Answers *answers;   /* whose names start with the sheet's questions */
    const Solution *solution; /* NULL at REVEAL_READABLE */
    Reveal reveal;
    Reveal usual; /* lower than `reveal` on a practice sheet */
} Marking;

/* Where only readability is told, a row is worth nothing and its points are unseen. */
void marking_set_worth(const Marking *marking, ExerciseResult *result);
/* Decides the rows of `result`, one for each question. */
void marking_decide(const Marking *marking, ExerciseResult *result);
