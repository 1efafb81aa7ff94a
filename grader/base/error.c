#include "base/error.h"

#include <errno.h>

#include "base/text.h"

GQuark error_quark(void)
{
    return g_quark_from_static_string("stackgrade-error");
}

gboolean error_set(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(STACKGRADE_ERROR, code, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean error_from_errno(GError **error, const char *format, ...)
{
    const char *reason = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, ERROR_HOST, "%s: %s", action, reason);
}

gboolean error_at(GError **error, ErrorCode code, const char *path, const char *text, int line,
                  int column, const char *message)
{
    g_autofree char *excerpt = text_excerpt(text, line, column);
    return error_set(error, code, "%s:%d:%d: %s\n%s", path, line, column, message, excerpt);
}

ErrorCode error_code(const GError *error)
{
    return error->domain == STACKGRADE_ERROR ? (ErrorCode)error->code : ERROR_HOST;
}
