#include "engine/verdict.h"

#include <math.h>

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
