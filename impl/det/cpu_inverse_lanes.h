/* Small inverses, one matrix a vector lane, by the Gauss-Jordan elimination of job.h. Each lane's
 * pivot row is gathered from all rows by blends. */
#pragma once

#include "det/cpu_lanes.h"

/* Beyond this size the blends cost more than columns do. */
enum { INVERSE_LANES_MAX_SIZE = LANES >= 16 ? 20 : LANES >= 8 ? 16 : 12 };

typedef struct {
    vector a[(INVERSE_LANES_MAX_SIZE + 1) * INVERSE_LANES_MAX_SIZE]; /* with a spare row */
    vector row_factors[INVERSE_LANES_MAX_SIZE];
    integers unused[INVERSE_LANES_MAX_SIZE]; /* marks a row that has not been a pivot row */
    integers pivot_rows[INVERSE_LANES_MAX_SIZE];
    vector pivot_inverses[INVERSE_LANES_MAX_SIZE];
} lane_inverses;

/* Magnitudes are compared as integers, so that a NaN beats everything and reaches the product. */
ALWAYS_INLINE integers find_unused_pivots(const lane_inverses *x, int k, int n)
{
    integers largest = ~(integers){0};
    integers rows = {0};
    UNROLL
    for (int i = 0; i < n; i++) {
        const integers key = (integers)magnitude(x->a[i * n + k]) | ~x->unused[i];
        const integers is_larger = key > largest;
        rows = (is_larger & i) | (~is_larger & rows);
        largest = larger_of(largest, key);
    }
    return rows;
}

ALWAYS_INLINE vector entry_of_row(const vector *top, integers rows, int n)
{
    vector entry = top[0];
    UNROLL
    for (int i = 1; i < n; i++) {
        entry = choose(rows == i, top[i * n], entry);
    }
    return entry;
}

/* The sign changes once for each unused row above the pivot row. */
ALWAYS_INLINE void clear_column(lane_inverses *x, lane_products *det, int k, int n)
{
    const integers rows = x->pivot_rows[k] = find_unused_pivots(x, k, n);
    const vector pivot = entry_of_row(x->a + k, rows, n);
    const vector inverse = x->pivot_inverses[k] = 1 / pivot;
    integers is_odd = {0};
    UNROLL
    for (int i = 0; i < n; i++) {
        x->a[i * n + k] = choose(rows == i, splat(0), x->a[i * n + k] * -inverse);
        x->unused[i] &= rows != i;
        is_odd ^= x->unused[i] & (rows > i);
    }
    include_pivots(det, pivot, is_odd);
    for (int j = 0; j < n; j++) {
        if (j != k) {
            const vector lead = entry_of_row(x->a + j, rows, n);
            UNROLL
            for (int i = 0; i < n; i++) {
                x->a[i * n + j] += x->a[i * n + k] * lead;
            }
        }
    }
}

ALWAYS_INLINE void store_lane(real *restrict to, const lane_inverses *x, int lane, bool is_finite,
                              int n)
{
    for (int k = 0; k < n; k++) {
        const vector *weights = x->a + x->pivot_rows[k][lane] * n;
        const real inverse = is_finite ? x->pivot_inverses[k][lane] : NAN;
        UNROLL
        for (int j = 0; j < n; j++) {
            const real_bits col = x->pivot_rows[j][lane];
            const real weight = j == k ? weights[j][lane] + 1 : weights[j][lane];
            to[k * n + col] = weight * inverse * x->row_factors[col][lane];
        }
    }
}

/* Stores every lane's inverse. One that is in doubt is overwritten later. */
ALWAYS_INLINE lane_products invert_of_size(const det_job *job, int64_t first, int count, int n)
{
    lane_inverses x;
    const real *next = gather_matrices(x.a, &job->a, first, count, n);
    lane_products det = empty_products();
    for (int i = 0; i < n; i++) {
        x.row_factors[i] = scale_row(x.a + i * n, &det, n);
        x.unused[i] = ~(integers){0};
    }
    for (int k = 0; k < n; k++) {
        if (next) {
            prefetch(next + k * n * LANES, n * LANES);
        }
        clear_column(&x, &det, k, n);
    }
    for (int lane = 0; lane < count; lane++) {
        store_lane((real *)job->inverses + (first + lane) * n * n, &x, lane,
                   isfinite(det.mantissa[lane]), n);
    }
    return det;
}

static lane_products invert_in_lanes(const det_job *job, int64_t first, int count)
{
    return CALL_WITH_SIZE(job->a.n, invert_of_size, job, first, count);
}
