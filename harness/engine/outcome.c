#include "engine/outcome.h"

#include "support/memory.h"

#include <math.h>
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

static bool is_within(double error, double bound)
{
    return isfinite(error) && error <= bound;
}

assay_named_error verdict_fault(const assay_verdict *verdict)
{
    for (int i = 0; is_within(verdict->error, verdict->bound) && i < ASSAY_MAX_OTHER_ERRORS; i++) {
        const assay_named_error *other = &verdict->other_errors[i];
        if (*other->name && !is_within(other->error, other->bound)) {
            return *other;
        }
    }
    return (assay_named_error){"error", verdict->error, verdict->bound};
}

void verdict_keep_worst(assay_verdict *worst, const assay_verdict *next)
{
    const assay_verdict earlier = *worst;
    if (next->error > earlier.error) {
        *worst = *next;
    }
    for (int i = 0; i < ASSAY_MAX_OTHER_ERRORS; i++) {
        const bool is_worse = next->other_errors[i].error > earlier.other_errors[i].error;
        worst->other_errors[i] = (is_worse ? next : &earlier)->other_errors[i];
    }
}

row_status verdict_status(const assay_verdict *verdict)
{
    const assay_named_error fault = verdict_fault(verdict);
    if (!is_within(fault.error, fault.bound)) {
        return ROW_FAIL;
    }
    return verdict->inconclusive ? ROW_SKIP : ROW_PASS;
}

bool verdict_passes(const assay_verdict *verdict)
{
    return verdict_status(verdict) == ROW_PASS;
}

assay_verdict verdict_for(assay_verdict verdict, assay_role role)
{
    if (verdict.other_bound > 0 && role != ASSAY_ROLE_TUNED && role != ASSAY_ROLE_BASELINE) {
        verdict.bound = verdict.other_bound;
    }
    if (verdict_passes(&verdict)) {
        verdict.note[0] = '\0';
    }
    return verdict;
}

assay_verdict verdict_unchecked(void)
{
    return (assay_verdict){.size = sizeof(assay_verdict), .error = NAN};
}
