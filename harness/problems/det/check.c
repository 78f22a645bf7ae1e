/* The error is the distance from dgetrf's determinant, in the units that reference/det.h gives.
 *
 * LAPACK rounds too, so a failure is put to exact arithmetic. A matrix whose bound is a large share
 * of its determinant can fail a row but not pass it, unless it is exactly singular: at least half
 * the batch must be matrices that can.
 */
#include "problems/common/batch.h"
#include "problems/det/det.h"
#include "reference/det.h"
#include "support/memory.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Core-seconds of exact arithmetic, for one dispute and for all proofs of singularity. */
static const double EXACT_BUDGET = 5;

typedef struct {
    double error;
    int64_t worst;
    int64_t vague; /* matrices that cannot pass the row */
    bool disputed;
} finding;

typedef struct {
    const assay_array *matrices, *values, *signs;
    ref_det *expected;
    finding found;
} inquiry;

static bool work_out(int64_t first, int64_t end, void *shared)
{
    const inquiry *q = shared;
    const assay_array *a = q->matrices;
    void *scratch = ref_det_scratch(a->cols);
    for (int64_t i = first; i < end; i++) {
        q->expected[i] =
            ref_det_bounded(scratch, det_matrix(a, i), a->bits, a->cols, det_row_stride(a));
    }
    free(scratch);
    return true;
}

/* An answer that overflowed or underflowed stands for everything that rounds to it. */
static double distance_of_value(double found, ref_det expected, bool single)
{
    const double value = expected.value;
    if (isinf(found)) {
        const double least = ldexp(single ? FLT_MAX : DBL_MAX, -expected.exponent);
        return fmax(0, least - (found > 0 ? value : -value));
    }
    const double distance = fabs(ldexp(found, -expected.exponent) - value);
    if (fabs(found) >= (single ? FLT_MIN : DBL_MIN)) {
        return distance;
    }
    const double slack = ldexp(single ? FLT_TRUE_MIN : DBL_TRUE_MIN, -expected.exponent - 1);
    return isnan(found) || (found != 0 && isinf(distance)) ? INFINITY : fmax(0, distance - slack);
}

/* A large logarithm is rounded more coarsely than the determinant that it stands for. */
static double distance_of_log(double sign, double logarithm, ref_det expected, bool single)
{
    if (sign == 0 || !isfinite(logarithm)) {
        return sign == 0 && logarithm == -INFINITY ? fabs(expected.value) : INFINITY;
    }
    const double found = sign * exp((double)(logarithm - expected.exponent * M_LN2l));
    const double slack = 2 * (single ? FLT_EPSILON : DBL_EPSILON) * fabs(logarithm * found);
    return fabs(sign) == 1 && isfinite(slack) ? fmax(0, fabs(found - expected.value) - slack)
                                              : INFINITY;
}

static double error_at(const inquiry *q, int64_t index)
{
    const ref_det expected = q->expected[index];
    const int bits = q->values->bits;
    const double found = ref_real(q->values->data, bits, index);
    const double sign = q->signs->use ? ref_real(q->signs->data, bits, index) : NAN;
    if (isnan(expected.value)) {
        return isnan(found) && isnan(sign) ? 0 : INFINITY;
    }
    const double distance = q->signs->use ? distance_of_log(sign, found, expected, bits == 32)
                                          : distance_of_value(found, expected, bits == 32);
    return distance == 0 ? 0 : distance / expected.unit;
}

static bool is_vague(ref_det expected)
{
    return REF_DET_BOUND * expected.unit > REF_DET_WIDEST * fabs(expected.value);
}

static bool dispute(const inquiry *q, int64_t index)
{
    const assay_array *a = q->matrices;
    ref_det *expected = &q->expected[index];
    if (isnan(expected->value) || ref_det_exact_seconds(a->cols) > EXACT_BUDGET) {
        return false;
    }
    const ref_det exact = ref_det_exact(det_matrix(a, index), a->bits, a->cols, det_row_stride(a));
    expected->value = ldexp(exact.value, exact.exponent - expected->exponent);
    return true;
}

static bool examine(int64_t first, int64_t end, void *shared)
{
    inquiry *q = shared;
    finding here = {.worst = first};
    for (int64_t i = first; i < end && here.error <= REF_DET_BOUND; i++) {
        double error = error_at(q, i);
        if (error > REF_DET_BOUND && dispute(q, i)) {
            here.disputed = true;
            error = error_at(q, i);
        }
        here.worst = error > here.error ? i : here.worst;
        here.error = error > here.error ? error : here.error;
        here.vague += is_vague(q->expected[i]);
    }
#pragma omp critical(det_finding)
    {
        /* Of failures, the first is reported. */
        const bool both_fail = fmin(here.error, q->found.error) > REF_DET_BOUND;
        if (both_fail ? here.worst < q->found.worst : here.error > q->found.error) {
            q->found.error = here.error;
            q->found.worst = here.worst;
        }
        q->found.vague += here.vague;
        q->found.disputed |= here.disputed;
    }
    return here.error <= REF_DET_BOUND;
}

/* Proves vague matrices singular until no more than `allowed` are left, if that can be done. */
static void excuse_singular(inquiry *q, int64_t allowed)
{
    const assay_array *a = q->matrices;
    const double most = EXACT_BUDGET / ref_det_exact_seconds(a->cols);
    int64_t others = 0;
    for (int64_t i = 0, tried = 0; q->found.vague > allowed && others <= allowed; i++) {
        if (!is_vague(q->expected[i])) {
            continue;
        }
        if ((double)(tried++ + q->found.vague - allowed) > most) {
            return;
        }
        const bool singular =
            ref_is_singular(det_matrix(a, i), a->bits, a->cols, det_row_stride(a));
        q->found.vague -= singular;
        others += !singular;
        q->found.disputed = true;
    }
}

static void explain(char *note, const inquiry *q, int64_t index)
{
    const ref_det expected = q->expected[index];
    const double found = ref_real(q->values->data, q->values->bits, index);
    if (q->signs->use) {
        snprintf(note, ASSAY_NOTE_SIZE,
                 "sign and log[%" PRId64 "]: expected %g and %.17g, found %g and %.17g", index,
                 expected.value == 0 ? 0 : expected.value / fabs(expected.value),
                 log(fabs(expected.value)) + expected.exponent * M_LN2,
                 ref_real(q->signs->data, q->signs->bits, index), found);
    } else {
        snprintf(note, ASSAY_NOTE_SIZE, "det[%" PRId64 "]: expected %.17g, found %.17g", index,
                 ldexp(expected.value, expected.exponent), found);
    }
}

void det_check(const assay_case *of, const assay_array *before, const assay_array *after,
               void **state, assay_verdict *verdict)
{
    (void)of;
    const int64_t batch = after[DET_VALUES].rows;
    inquiry q = {&before[DET_MATRICES], &after[DET_VALUES], &after[DET_SIGNS], .expected = *state};
    if (!q.expected) {
        *state = q.expected = allocate((size_t)batch, sizeof *q.expected);
        batch_visit_parts(batch, work_out, &q);
    }
    batch_visit_parts(batch, examine, &q);
    verdict->error = q.found.error;
    verdict->bound = REF_DET_BOUND;
    if (verdict->error > verdict->bound) {
        explain(verdict->note, &q, q.found.worst);
    } else {
        excuse_singular(&q, batch / 2);
        verdict->inconclusive = q.found.vague > batch / 2;
        snprintf(verdict->note, sizeof verdict->note,
                 "too ill-conditioned to judge: the bound is over a tenth of the determinant");
    }
    snprintf(verdict->check, sizeof verdict->check, "lapack%s", q.found.disputed ? "+flint" : "");
}
