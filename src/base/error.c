#include "base/error.h"

#include "base/interrupt.h"

#include <errno.h>
#include <string.h>

void error_set(struct error *err, enum error_kind kind, const char *hint, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    err->message = str_vfmt(format, args);
    va_end(args);
    err->kind = kind;
    err->hint = hint;
}

void error_set_errno(struct error *err, const char *action, const char *path)
{
    const int cause = errno;
    const char *hint = "Put that right, then run the command again.";
    if (cause == ENOSPC || cause == EDQUOT)
        hint = "Free some disk space, then run the command again.";
    else if (cause == EACCES || cause == EPERM)
        hint = "Check who owns it and the folders above it (ls -ld).";
    if (cause != EINTR || interrupt_check(err))
        error_set(err, ERROR_FAILED, hint, "cannot %s %s: %s", action, path, strerror(cause));
    errno = cause;
}
