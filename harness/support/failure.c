#include "support/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fail(failure *why, exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
    why->status = status;
    return false;
}

bool fail_errno(failure *why, const char *path)
{
    const bool lacking = errno == EFBIG || errno == ENOSPC || errno == EDQUOT || errno == ENOMEM;
    return fail(why, lacking ? EXIT_MACHINE_LACKS : EXIT_BAD_INPUT, "%s: %s", path,
                strerror(errno));
}

bool fail_at(failure *why, const char *format, ...)
{
    const failure cause = *why;
    char place[sizeof why->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    return fail(why, cause.status, "%s: %s", place, cause.message);
}
