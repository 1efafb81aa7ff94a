/* Results as text for a person. Failures with one cause are told once. */
#pragma once

#include "report/style.h"
#include "result/result.h"

void result_text_exercise(Terminal *out, const ExerciseResult *result);
void result_text_submission(Terminal *out, const SubmissionResult *result);
