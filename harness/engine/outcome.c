#include "engine/outcome.h"

#include <stdarg.h>
#include <stdio.h>

const char *status_name(row_status status)
{
    static const char *const names[ROW_STATUSES] = {"pending", "pass",    "fail",
                                                    "crash",   "timeout", "skip"};
    return names[status];
}

void outcome_end(outcome *row, row_status status, const char *format, ...)
{
    row->verdict = (assay_verdict){0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row->verdict.note, sizeof row->verdict.note, format, arguments);
    va_end(arguments);
    row->status = status;
}
