#include "engine/verdict.h"

#include <math.h>

row_status verdict_status(const assay_verdict *verdict)
{
    if (!isfinite(verdict->error) || !(verdict->error <= verdict->bound)) {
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
