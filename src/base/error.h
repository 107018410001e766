/* A function that can fail returns false and fills one of these. Only cli_main() prints it. */
#pragma once

#include "base/str.h"

/* The values are the exit statuses. */
enum error_kind {
    ERROR_FAILED = 1,
    ERROR_INPUT = 2,
    ERROR_UNFIT = 3,
};

struct error {
    enum error_kind kind;
    const char *message;
    const char *hint; /* what to do next; may be NULL */
    strv details;     /* a chain of reasons, or the lines of output that matter */
    strv output;      /* all that a failed child printed */
    const char *log;
};
typedef VEC(struct error) error_list;

void error_set(struct error *err, enum error_kind kind, const char *hint, const char *format, ...)
    PRINTF(4, 5);
/* "cannot ACTION PATH: <errno's text>" */
void error_set_errno(struct error *err, const char *action, const char *path);

#define FAIL(...) (error_set(__VA_ARGS__), false)
#define FAIL_ERRNO(...) (error_set_errno(__VA_ARGS__), false)
