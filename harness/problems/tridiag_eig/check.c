/* The error is the furthest that a value lies from its eigenvalue, in units of ε·‖T‖₁, beyond any
 * tolerance that was asked for.
 *
 * It is measured against dstebz where that is affordable. Otherwise every value λᵢ is certified by
 * count(λᵢ − δ) ≤ i < count(λᵢ + δ), and the error is the least δ of a ladder that will do. Both
 * judges round too, so a narrow failure is put to exact arithmetic. Vectors are measured once the
 * values have been.
 */
#include "problems/common/axes.h"
#include "problems/common/batch.h"
#include "problems/tridiag_eig/check_vectors.h"
#include "problems/tridiag_eig/unit.h"
#include "support/memory.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Core-seconds for dstebz on one matrix and on the batch, and for one matrix's rechecks. */
static const double MATRIX_BUDGET = 0.6, BATCH_BUDGET = 10, RECHECK_BUDGET = 2;

/* On the scaled matrix, this is a small part of one unit of error. */
static const double STEBZ_TOLERANCE = DBL_EPSILON / 16;

enum { VECTOR_MEASURES = 2 };

/* By the axis `vectors`. */
static const struct {
    const char *name;
    vector_error (*measure)(const eigenpairs *p);
} VECTOR_CHECKS[][VECTOR_MEASURES] = {
    [VECTORS_ALL] = {{"residual", vectors_residual}, {"orthogonality", vectors_orthogonality}},
    [VECTORS_FIRST] = {{"weights", vectors_weights}},
};

typedef struct {
    double error;
    int64_t worst; /* its position among the values */
    bool rechecked;
    bool overflows;     /* a value is infinite, and may be right to be */
    const char *wanted; /* a fault other than distance */
    vector_error of_vectors[VECTOR_MEASURES];
} matrix_error;

typedef struct {
    const assay_array *before, *after;
    int64_t first, count;
    double tolerance, peer_bound;
    double *expected; /* scaled, from dstebz; NULL for the certificate */
    matrix_error *errors;
    int64_t vectors; /* the axis */
} comparison;

/* One matrix's claimed values, scaled like it. */
typedef struct {
    ref_tridiag t;
    double *values, *errors;
    double unit, slack;
} scaled_values;

/* LAPACK's own threshold is 60, but the error of QR iteration grows with the size. */
static double peer_bound(int64_t n)
{
    return fmax(60, 4 * sqrt((double)n));
}

/* An interval has its own indices in each matrix, which eig_check_counts has already judged. */
static comparison narrowed_to(const comparison *all, int64_t index)
{
    comparison own = *all;
    if (!own.after[EIG_VALUES].use) {
        own.count = 0;
    } else if (own.after[EIG_COUNTS].use) {
        const int64_t *range = eig_row(&own.after[EIG_COUNTS], index);
        own.first = range[0];
        own.count = range[1] >= 0 && range[1] < own.count ? range[1] : own.count;
    }
    return own;
}

static bool compute_expected(int64_t index, void *shared)
{
    const comparison *q = shared;
    const ref_tridiag t = matrix_of(q->before, index);
    const bool fine = !t.finite || ref_stebz(q->expected + index * q->count, t, q->first, q->count,
                                             STEBZ_TOLERANCE);
    ref_tridiag_free(t);
    return fine;
}

static void certify(const comparison *q, const scaled_values *c)
{
    AUTO_FREE int64_t *open = allocate((size_t)q->count, sizeof *open);
    AUTO_FREE int64_t *counts = allocate(2 * (size_t)q->count, sizeof *counts);
    AUTO_FREE double *shifts = allocate(2 * (size_t)q->count, sizeof *shifts);
    int64_t left = q->count;
    for (int64_t i = 0; i < left; i++) {
        open[i] = i;
        c->errors[i] = INFINITY;
    }
    for (int rung = 0; left > 0 && ldexp(1, rung - 1) < q->peer_bound; rung++) {
        const double units = fmin(ldexp(1, rung), q->peer_bound);
        for (int64_t i = 0; i < 2 * left; i++) {
            shifts[i] = c->values[open[i / 2]] + (i % 2 ? 1 : -1) * (units * c->unit + c->slack);
        }
        ref_count_below(counts, c->t, shifts, 2 * left);
        int64_t kept = 0;
        for (int64_t i = 0; i < left; i++) {
            if (counts[2 * i] <= q->first + open[i] && q->first + open[i] < counts[2 * i + 1]) {
                c->errors[open[i]] = units;
            } else {
                open[kept++] = open[i];
            }
        }
        left = kept;
    }
}

static bool recheck_exactly(const comparison *q, const scaled_values *c)
{
    double rechecks = 0;
    for (int64_t i = 0; i < q->count; i++) {
        if (c->errors[i] > 2 * BOUND) {
            return false;
        }
        rechecks += c->errors[i] > BOUND;
    }
    if (rechecks == 0 || rechecks * ref_exact_seconds(c->t) > RECHECK_BUDGET) {
        return false;
    }
    for (int64_t i = 0; i < q->count; i++) {
        if (c->errors[i] > BOUND &&
            ref_exactly_near(c->t, q->first + i, c->values[i], BOUND * c->unit + c->slack)) {
            c->errors[i] = BOUND;
        }
    }
    return true;
}

static matrix_error measure(const comparison *q, const scaled_values *c, int64_t index)
{
    const double largest = q->after[EIG_VALUES].type == ASSAY_TYPE_F32 ? FLT_MAX : DBL_MAX;
    for (int64_t i = 0; i < q->count; i++) {
        if (isinf(c->values[i]) && ldexp(c->t.norm, c->t.exponent) > largest) {
            return (matrix_error){.overflows = true};
        }
        if (!isfinite(c->values[i])) {
            return (matrix_error){INFINITY, i, .wanted = "a finite number"};
        }
    }
    if (q->expected) {
        for (int64_t i = 0; i < q->count; i++) {
            c->errors[i] =
                fmax(0, fabs(c->values[i] - q->expected[index * q->count + i]) - c->slack) /
                c->unit;
        }
    } else {
        certify(q, c);
    }
    matrix_error found = {.rechecked = recheck_exactly(q, c)};
    for (int64_t i = 0; i < q->count; i++) {
        found.worst = c->errors[i] > found.error ? i : found.worst;
        found.error = fmax(found.error, c->errors[i]);
    }
    return found;
}

/* A matrix that is not finite must get NaN throughout, and any other nowhere. */
static void measure_vectors(matrix_error *found, const comparison *q, const scaled_values *c,
                            int64_t index)
{
    const assay_array *array = &q->after[EIG_VECTORS];
    const bool single = array->type == ASSAY_TYPE_F32;
    const int64_t components = q->vectors == VECTORS_ALL ? c->t.n : 1;
    const int64_t entries = q->count * components;
    const void *own = (const char *)array->data +
                      index * q->after[EIG_VALUES].cols * components * array->bits / 8;
    AUTO_FREE double *widened = allocate(single ? (size_t)entries : 0, sizeof *widened);
    for (int64_t i = 0; i < entries; i++) {
        const double entry = ref_real(own, array->bits, i);
        if (c->t.finite ? !isfinite(entry) : !isnan(entry)) {
            found->of_vectors[0] = (vector_error){INFINITY, i / components};
            return;
        }
        if (single) {
            widened[i] = entry;
        }
    }
    const eigenpairs pairs = {c->t,
                              q->first,
                              q->count,
                              components,
                              c->values,
                              single ? widened : own,
                              single ? FLT_EPSILON : DBL_EPSILON,
                              c->slack};
    for (int i = 0; c->t.finite && i < VECTOR_MEASURES && VECTOR_CHECKS[q->vectors][i].name; i++) {
        found->of_vectors[i] = VECTOR_CHECKS[q->vectors][i].measure(&pairs);
    }
}

static bool check_matrix(int64_t index, void *shared)
{
    const comparison own = narrowed_to(shared, index);
    const comparison *q = &own;
    const assay_array *values = &q->after[EIG_VALUES];
    const bool single = values->type == ASSAY_TYPE_F32;
    scaled_values c = {.t = matrix_of(q->before, index),
                       .values = allocate(2 * (size_t)q->count, sizeof(double))};
    c.errors = c.values + q->count;
    c.unit = unit_of(c.t, values->type);
    /* A subnormal answer is rounded more coarsely than ε allows for. */
    c.slack = ldexp(q->tolerance, -c.t.exponent) +
              (c.t.norm > 0 ? ldexp(single ? FLT_TRUE_MIN : DBL_TRUE_MIN, -c.t.exponent - 1) : 0);
    matrix_error found = {0};
    for (int64_t i = 0; i < q->count; i++) {
        c.values[i] = ldexp(ref_real(eig_row(values, index), values->bits, i), -c.t.exponent);
        if (!c.t.finite && !isnan(c.values[i])) {
            found = (matrix_error){INFINITY, i, .wanted = "NaN"};
        }
    }
    if (*(const assay_status *)eig_row(&q->after[EIG_STATUSES], index) !=
        (c.t.finite ? ASSAY_OK : ASSAY_NOT_FINITE)) {
        found =
            (matrix_error){INFINITY, -1, .wanted = c.t.finite ? "ASSAY_OK" : "ASSAY_NOT_FINITE"};
    } else if (c.t.finite) {
        found = measure(q, &c, index);
    }
    if (q->vectors != VECTORS_NONE && isfinite(found.error) && !found.overflows) {
        measure_vectors(&found, q, &c, index);
    }
    q->errors[index] = found;
    free(c.values);
    ref_tridiag_free(c.t);
    return true;
}

/* Our variants promise ascending order. Others may swap values that are nearly equal. */
static void check_order(assay_verdict *verdict, const assay_array *values)
{
    for (int64_t index = 0; index < values->rows; index++) {
        for (int64_t i = 1; i < values->cols; i++) {
            if (ref_real(eig_row(values, index), values->bits, i) <
                ref_real(eig_row(values, index), values->bits, i - 1)) {
                verdict->bound = -1;
                snprintf(verdict->note, sizeof verdict->note,
                         "values[%" PRId64 "][%" PRId64 "] is less than the one before", index, i);
                return;
            }
        }
    }
}

static void explain(char *note, const comparison *q, int64_t index)
{
    const matrix_error found = q->errors[index];
    if (found.worst < 0) {
        snprintf(note, ASSAY_NOTE_SIZE, "status[%" PRId64 "]: expected %s, found %d", index,
                 found.wanted, *(const int *)eig_row(&q->after[EIG_STATUSES], index));
        return;
    }
    char expected[32];
    const ref_tridiag t = matrix_of(q->before, index);
    double truth = NAN;
    if (!found.wanted) {
        ref_stebz(&truth, t, narrowed_to(q, index).first + found.worst, 1, STEBZ_TOLERANCE);
    }
    snprintf(expected, sizeof expected, "%.17g", ldexp(truth, t.exponent));
    snprintf(
        note, ASSAY_NOTE_SIZE, "values[%" PRId64 "][%" PRId64 "]: expected %s, found %.17g", index,
        found.worst, found.wanted ? found.wanted : expected,
        ref_real(eig_row(&q->after[EIG_VALUES], index), q->after[EIG_VALUES].bits, found.worst));
    ref_tridiag_free(t);
}

static void report_vectors(assay_verdict *verdict, const comparison *q, int measure)
{
    int64_t worst = 0;
    for (int64_t i = 0; i < q->after[EIG_VALUES].rows; i++) {
        const double error = q->errors[i].of_vectors[measure].error;
        worst = isnan(error) || error > q->errors[worst].of_vectors[measure].error ? i : worst;
    }
    const vector_error found = q->errors[worst].of_vectors[measure];
    assay_named_error *named = &verdict->other_errors[measure];
    *named = (assay_named_error){.error = found.error, .bound = VECTOR_BOUND};
    snprintf(named->name, sizeof named->name, "%s", VECTOR_CHECKS[q->vectors][measure].name);
    if (!(found.error <= VECTOR_BOUND) && verdict->error <= verdict->other_bound) {
        snprintf(verdict->note, sizeof verdict->note,
                 "vectors[%" PRId64 "][%" PRId64 "] fails the test of its %s", worst, found.worst,
                 named->name);
    }
}

void eig_check(const assay_case *test_case, const assay_array *before, const assay_array *after,
               void **state, assay_verdict *verdict)
{
    const int64_t n = before[EIG_DIAGONAL].cols;
    const int64_t batch = before[EIG_DIAGONAL].rows;
    if (after[EIG_COUNTS].use && !eig_check_counts(test_case, before, after, verdict->note)) {
        snprintf(verdict->check, sizeof verdict->check, "sturm");
        verdict->error = INFINITY;
        verdict->bound = BOUND;
        return;
    }
    comparison q = {before,
                    after,
                    axis_integer(test_case, "first"),
                    after[EIG_VALUES].cols,
                    assay_case_value(test_case, "tol").real,
                    peer_bound(n),
                    *state,
                    allocate((size_t)batch, sizeof(matrix_error)),
                    axis_integer(test_case, "vectors")};
    /* Finding the ends of a range costs dstebz about two eigenvalues. */
    const double seconds = (double)n * (double)(q.count + 2) / STEBZ_RATE;
    if (!q.expected && !after[EIG_COUNTS].use && seconds <= MATRIX_BUDGET &&
        seconds * (double)batch <= BATCH_BUDGET) {
        q.expected = allocate((size_t)(batch * q.count), sizeof(double));
        if (batch_visit(batch, compute_expected, &q) < batch) {
            free(q.expected);
            q.expected = NULL;
        }
        *state = q.expected;
    }
    batch_visit(batch, check_matrix, &q);
    int64_t worst = 0;
    bool rechecked = false;
    for (int64_t i = 0; i < batch; i++) {
        worst = q.errors[i].error > q.errors[worst].error ? i : worst;
        rechecked |= q.errors[i].rechecked;
        verdict->inconclusive |= q.errors[i].overflows;
    }
    if (verdict->inconclusive) {
        snprintf(verdict->note, sizeof verdict->note,
                 "an eigenvalue may be beyond the type's range; scale the matrix down");
    }
    snprintf(verdict->check, sizeof verdict->check, "%s%s", q.expected ? "lapack" : "sturm",
             rechecked ? "+gmp" : "");
    verdict->error = q.errors[worst].error;
    verdict->bound = BOUND;
    verdict->other_bound = q.peer_bound;
    if (after[EIG_VALUES].use) {
        check_order(verdict, &after[EIG_VALUES]);
    }
    if (verdict->error > BOUND) {
        explain(verdict->note, &q, worst);
    }
    for (int i = VECTOR_MEASURES - 1; i >= 0; i--) {
        if (VECTOR_CHECKS[q.vectors][i].name) {
            report_vectors(verdict, &q, i);
        }
    }
    free(q.errors);
}
