#include "verify/ctest.h"

#include <ctype.h>

struct ctest_report ctest_read(strv lines)
{
    struct ctest_report report = {0};
    FOR_EACH (line, lines) {
        /* Most signals are named before the verdict: "a ...Subprocess aborted***Exception". */
        const strv found = str_match(*line, "^ *[0-9]+/([0-9]+) Test +#[0-9]+: (.*[^ ]) \\.{3,}"
                                            "(   Passed|[[:alnum:] ]*\\*\\*\\*.*)");
        if (!found.count)
            continue;
        str_to_long(found.items[1], &report.announced);
        const char *verdict = found.items[3];
        if (str_eq(verdict, "   Passed"))
            PUSH(report.passed, found.items[2]);
        else if (str_starts(verdict, "***Skipped") || str_starts(verdict, "***Not Run (Disabled)"))
            PUSH(report.skipped, found.items[2]);
        else
            PUSH(report.failed, found.items[2]);
    }
    return report;
}

const char *ctest_only(const char *name)
{
    strv parts = {0};
    for (const char *c = name; *c; c++)
        PUSH(parts, str_fmt("%s%c", ispunct((unsigned char)*c) ? "\\" : "", *c));
    return str_fmt("^%s$", strv_join(parts, ""));
}
