/* The services that are not the heap's: ending, what is forbidden, and the driver's channel. */
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

#include "runtime.h"
#include "stackgrade.h"

void stackgrade_report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(test.report, format, arguments);
    va_end(arguments);
}

SERVICE(int, exit, (int status), status)
{
    test.record->student_exited = student;
    backtrace_take(&test.record->backtrace);
    exit(status);
}

SERVICE(int, _exit, (int status), status)
{
    test.record->student_exited = student;
    test.record->number = status;
    test_end_here(ENDING_EXITED);
}

SERVICE(int, _Exit, (int status), status)
{
    return serve__exit(student, status);
}

/* The C library keeps atexit in a static archive, which programs are not linked with. */
SERVICE(int, atexit, (void (*handler)(void)), handler)
{
    return atexit(handler);
}

/* These block signals before they start anything, so the filter alone would leave no line. */
static _Noreturn void forbid(const char *function, const char *argument)
{
    COPY_TEXT(test.record->kind, function);
    COPY_TEXT(test.record->text, argument);
    test_end_here(ENDING_FORBIDDEN);
}

SERVICE(int, system, (const char *command), command)
{
    forbid("system", command);
}

SERVICE(FILE *, popen, (const char *command), command)
{
    forbid("popen", command);
}

SERVICE(int, pthread_create, (void *thread UNUSED), thread)
{
    forbid("pthread_create", NULL);
}

SERVICE(FILE *, fopen, (const char *path UNUSED), path)
{
    test.record->opened_file |= student;
    errno = EACCES;
    return NULL;
}

SERVICE(FILE *, freopen, (const char *path), path)
{
    return serve_fopen(student, path);
}
