/* What the commands that change a gradebook share. */
#pragma once

#include "cli/command.h"
#include "gradebook/held.h"

/* Makes Ctrl-C and SIGTERM say that nothing is lost, and exit with ERROR_HOST. */
void publish_catch_interrupts(void);
/* Says so if it has to wait. */
gboolean publish_take_turn(Gradebook *book, Turn turn, GError **error);

/* Writes the reports that are out of date, and prints what changed and how the class stands. The
 * caller has TURN_GRADE, and owns the result. */
ClassGrades *publish_grades(const char *folder, const Invocation *invocation, GError **error);
/* 0 if all of the chosen work was collected and graded. */
int publish_exit_status(const ClassGrades *grades, const HeldChoice *choice);
