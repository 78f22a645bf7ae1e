/* One inverse at a time, by the Gauss-Jordan elimination of job.h on a transposed copy.
 *
 * A narrow panel of columns is cleared, and applied to the rest of its block. The block's weights
 * then refer to its pivot rows as they were before it, so the other columns take it all at once.
 */
#pragma once

#include "det/cpu_transposed.h"

ALWAYS_INLINE int64_t find_unused_pivot(const elimination *e, const vector *entries,
                                        int64_t vectors)
{
    const real_bits row_mask = row_mask_for(vectors);
    integers rows = lane_numbers();
    integers best = {0};
    for (int64_t v = 0; v < vectors; v++, rows += LANES) {
        best = larger_of(best, pivot_keys(entries[v], rows, row_mask) & e->unused[v]);
    }
    return largest_lane(best) & row_mask;
}

/* The sign changes once for each unused row above a pivot row. Each lane returns its share. */
static integers clear_panel(elimination *e, int64_t first)
{
    const int64_t vectors = divide_up(e->n, LANES);
    const int64_t step = e->pitch / LANES;
    vector *panel = (vector *)column(e, first);
    integers *unused = e->unused;
    integers is_odd = {0};
    UNROLL
    for (int t = 0; t < PANEL; t++) {
        if (first + t >= e->n) {
            e->pivot_rows[first + t] = 0;
            continue;
        }
        const int64_t row = find_unused_pivot(e, panel + t * step, vectors);
        real leads[PANEL];
        UNROLL
        for (int c = 0; c < PANEL; c++) {
            leads[c] = column(e, first + c)[row];
        }
        const real inverse = take_pivot(e, leads[t], false);
        e->pivot_rows[first + t] = (int)row;
        e->pivot_inverses[first + t] = inverse;
        integers rows = lane_numbers();
        for (int64_t v = 0; v < vectors; v++, rows += LANES) {
            const integers others = rows != (real_bits)row;
            const vector weights = choose(others, panel[t * step + v] * -inverse, splat(0));
            unused[v] &= others;
            is_odd ^= unused[v] & (rows < (real_bits)row);
            UNROLL
            for (int c = 0; c < PANEL; c++) {
                panel[c * step + v] += weights * leads[c];
            }
            panel[t * step + v] = weights;
        }
    }
    return is_odd;
}

/* Applies the weights in the columns from `first` to `end` to the tile at column `left`. */
ALWAYS_INLINE void apply_weights(const elimination *e, int64_t first, int64_t end, int64_t left)
{
    real *tile = column(e, left);
    real before[BLOCK][TILE];
    for (int64_t k = first; k < end; k++) {
        UNROLL
        for (int c = 0; c < TILE; c++) {
            before[k - first][c] = -tile[c * e->pitch + e->pivot_rows[k]];
        }
    }
    for (int64_t k = first; k < end; k += PANEL) {
        vector leads[TILE][PANEL];
        UNROLL
        for (int i = 0; i < TILE * PANEL; i++) {
            leads[i / PANEL][i % PANEL] = splat(before[k - first + i % PANEL][i / PANEL]);
        }
        subtract_from_tile(tile, column(e, k), leads, e->pitch, 0, e->n);
    }
}

static int64_t end_of_block(const elimination *e, int64_t block)
{
    return smaller(block + BLOCK, round_up(e->n, PANEL));
}

static void apply_within_block(const elimination *shared, int64_t block, int64_t first)
{
    const elimination e = *shared; /* which a store of a vector could otherwise change */
    for (int64_t left = block; left < end_of_block(&e, block); left += TILE) {
        if (left / PANEL != first / PANEL) {
            apply_weights(&e, first, first + PANEL, left);
        }
    }
}

static void apply_outside_block(const elimination *shared, int64_t block, int share, int shares)
{
    const elimination e = *shared;
    for (int64_t left = (int64_t)share * TILE; left < e.n; left += (int64_t)shares * TILE) {
        if (left / BLOCK != block / BLOCK) {
            apply_weights(&e, block, end_of_block(&e, block), left);
        }
    }
}

static void attempt_inverse(elimination *e, const real *from, int64_t row_stride, scaling how)
{
    copy_transposed(e, from, row_stride, how);
    for (int64_t top = 0; top < e->n; top += LANES) {
        e->unused[top / LANES] = lane_numbers() < (real_bits)(e->n - top);
    }
    integers is_odd = {0};
    for (int64_t block = 0; block < e->n; block += BLOCK) {
        for (int64_t first = block; first < end_of_block(e, block); first += PANEL) {
            prefetch_next(e, row_stride, first);
            is_odd ^= clear_panel(e, first);
            apply_within_block(e, block, first);
        }
        share_block(e, block, apply_outside_block);
    }
    for (int lane = 0; lane < LANES; lane++) {
        e->det.mantissa *= is_odd[lane] ? -1 : 1;
    }
}

/* A cache line's worth of the inverse's rows at a time, which stay in cache while they fill. */
static void store_inverse(real *restrict to, elimination *e, scaling how)
{
    const int64_t n = e->n;
    const int *pivot_rows = e->pivot_rows;
    for (int64_t k = 0; k < n; k++) {
        column(e, k)[pivot_rows[k]] += 1;
        e->pivot_inverses[k] = has_exponent(e->det.mantissa) ? e->pivot_inverses[k] : NAN;
    }
    for (int64_t top = 0; top < n; top += LINE) {
        for (int64_t j = 0; j < n; j++) {
            const real *weights = column(e, j);
            const int exponent = e->row_exponents[pivot_rows[j]];
            const real factor = (real)times_power_of_two(1, -exponent);
            for (int64_t k = top; k < smaller(top + LINE, n); k++) {
                const real entry = weights[pivot_rows[k]] * e->pivot_inverses[k];
                to[k * n + pivot_rows[j]] =
                    how == ROWS_ONLY
                        ? entry * factor
                        : (real)times_power_of_two(entry, -exponent - e->col_exponents[k]);
            }
        }
    }
}
