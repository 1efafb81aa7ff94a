#pragma once

/* Makes Ctrl-C and SIGTERM say so, followed by `advice`, and exit with ERROR_HOST. */
void interrupt_catch(const char *advice);
