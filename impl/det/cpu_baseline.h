/* The established method: each step clears a column from whole rows, with vectors along them. A
 * swap exchanges two pointers. */
#pragma once

#include "det/cpu_attempt.h"

static void copy_rows(elimination *e, const real *from, int64_t row_stride)
{
    const int64_t vectors = divide_up(e->n, LANES);
    for (int64_t i = 0; i < e->n; i++) {
        ((vector *)e->rows[i])[vectors - 1] = splat(0);
        memcpy(e->rows[i], from + i * row_stride, (size_t)e->n * sizeof(real));
    }
    integers exponents = {0};
    factor_range factors = {.least = splat(INFINITY)};
    for (int64_t i = 0; i < e->n; i++) {
        vector *row = (vector *)e->rows[i];
        vector largest = {0};
        for (int64_t v = 0; v < vectors; v++) {
            largest = raised(largest, row[v]);
        }
        const integers highest = (integers){0} + largest_lane((integers)largest);
        const vector factor = normaliser((vector)highest, &exponents);
        factors = widened(factors, factor);
        for (int64_t v = 0; v < vectors; v++) {
            row[v] *= factor;
        }
    }
    e->det.exponent = (int)exponents[0];
    e->uneven_rows = is_uneven(factors)[0];
}

/* Orders like the magnitude, with NaN above everything, so that it reaches the product. */
ALWAYS_INLINE uint64_t rank_of(real x)
{
    real_bits bits;
    memcpy(&bits, &x, sizeof bits);
    return (uint64_t)bits << (65 - REAL_BITS);
}

ALWAYS_INLINE real swap_up_pivot(elimination *e, int64_t k)
{
    int64_t best = k;
    uint64_t highest = 0;
    for (int64_t i = k; i < e->n; i++) {
        const uint64_t rank = rank_of(e->rows[i][k]);
        best = rank > highest ? i : best;
        highest = rank > highest ? rank : highest;
    }
    real *row = e->rows[best];
    e->rows[best] = e->rows[k];
    e->rows[k] = row;
    return take_pivot(e, row[k], best != k);
}

static void attempt_by_rows(elimination *e, const real *from, int64_t row_stride, scaling how)
{
    const int64_t vectors = divide_up(e->n, LANES);
    for (int64_t i = 0; i < e->n; i++) {
        e->rows[i] = e->entries + i * e->pitch;
    }
    if (how == ROWS_ONLY) {
        copy_rows(e, from, row_stride);
    } else {
        copy_equilibrated(e, from, row_stride, how, e->pitch, 1);
    }
    for (int64_t k = 0; k < e->n; k++) {
        const real inverse = swap_up_pivot(e, k);
        const vector *lead = (const vector *)e->rows[k];
        for (int64_t i = k + 1; i < e->n; i++) {
            vector *row = (vector *)e->rows[i];
            const real multiplier = e->rows[i][k] * inverse;
            for (int64_t v = (k + 1) / LANES; v < vectors; v++) {
                row[v] -= multiplier * lead[v];
            }
        }
    }
}
