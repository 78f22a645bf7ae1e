#include "engine/outcome.h"

#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>

const char *status_name(row_status status)
{
    static const char *const names[ROW_STATUSES] = {"pending", "pass",    "fail",
                                                    "crash",   "timeout", "skip"};
    return names[status];
}

char *outcome_note(const outcome *row)
{
    char *note = format_text("%s", row->verdict.note);
    return *row->no_energy && row->status == ROW_PASS
               ? extend_text(note, "%sno energy: %s", *note ? "; " : "", row->no_energy)
               : note;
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

void outcome_end_with(outcome *row, const failure *why)
{
    row->lacks_means = why->status == EXIT_MACHINE_LACKS;
    outcome_end(row, row->lacks_means ? ROW_SKIP : ROW_FAIL, "%.255s", why->message);
}

void outcome_copy(outcome *to, const outcome *from)
{
    memcpy(to, from, offsetof(outcome, seconds) + from->sample_count * sizeof *from->seconds);
    memcpy(to->marks, from->marks, from->sample_count * sizeof *from->marks);
}

size_t outcome_round_start(const outcome *row, int round)
{
    size_t start = 0;
    while (start < row->sample_count && row->marks[start].round < round) {
        start++;
    }
    return start;
}
