/* Hands the terminal to a debugger for one test. */
#pragma once

#include "engine/check_test.h"

/* Returns when the user leaves the debugger. */
gboolean debugger_open(const CheckRequest *request, const TestChoice *choice, GError **error);
