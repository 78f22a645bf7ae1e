/* One determinant at a time, on a transposed copy, so that the search for a pivot and its
 * multipliers are vectors too.
 *
 * A narrow panel of columns is factored and then applied to tiles of later columns, whose pivot
 * rows stay in registers. Columns beyond the panel's block wait, and then a group of them takes all
 * the block's panels while it is in cache.
 */
#pragma once

#include "det/cpu_transposed.h"

ALWAYS_INLINE int64_t find_pivot(const vector *entries, int64_t k, int64_t vectors)
{
    const real_bits row_mask = row_mask_for(vectors);
    integers rows = lane_numbers() + (real_bits)(k / LANES * LANES);
    integers live = rows >= (real_bits)k;
    integers best = {0};
    for (int64_t v = k / LANES; v < vectors; v++, rows += LANES, live = ~(integers){0}) {
        best = larger_of(best, pivot_keys(entries[v], rows, row_mask) & live);
    }
    return largest_lane(best) & row_mask;
}

/* Leaves each column's multipliers below the diagonal, and zeros in the rest of their vectors.
 * Later columns make their swap by a blend, since a vector that is loaded soon after a store to one
 * of its lanes must wait. */
static void factor_panel(elimination *e, int64_t first)
{
    const int64_t vectors = divide_up(e->n, LANES);
    real *columns[PANEL];
    UNROLL
    for (int c = 0; c < PANEL; c++) {
        columns[c] = column(e, first + c);
    }
    UNROLL
    for (int t = 0; t < PANEL; t++) {
        const int64_t k = first + t;
        if (k == e->n) {
            return;
        }
        vector *own = (vector *)columns[t];
        const int64_t row = find_pivot(own, k, vectors);
        real leads[PANEL];
        vector tops[PANEL];
        UNROLL
        for (int c = 0; c < PANEL; c++) {
            leads[c] = columns[c][row];
            tops[c] = splat(columns[c][k]);
            if (c < t) {
                columns[c][row] = columns[c][k];
                columns[c][k] = leads[c];
            }
        }
        e->pivot_rows[k] = (int)row;
        const real inverse = take_pivot(e, leads[t], row != k);
        integers rows = lane_numbers() + (real_bits)(k / LANES * LANES);
        vector factor = choose(rows > (real_bits)k, splat(inverse), splat(0));
        for (int64_t v = k / LANES; v < vectors; v++, rows += LANES, factor = splat(inverse)) {
            const integers here = rows == (real_bits)row;
            const vector multipliers = own[v] = choose(here, tops[t], own[v]) * factor;
            UNROLL
            for (int c = t + 1; c < PANEL; c++) {
                vector *entries = (vector *)columns[c] + v;
                *entries = choose(here, tops[c], *entries) - multipliers * leads[c];
            }
        }
    }
}

/* Makes the panel's swaps in later columns, and solves for the entries of its pivot rows. */
ALWAYS_INLINE void swap_and_solve(const elimination *e, int64_t first, int64_t left, int64_t end)
{
    int pivots[PANEL];
    real lower[PANEL][PANEL];
    memcpy(pivots, e->pivot_rows + first, sizeof pivots);
    UNROLL
    for (int i = 0; i < PANEL * PANEL; i++) {
        lower[i / PANEL][i % PANEL] = column(e, first + i / PANEL)[first + i % PANEL];
    }
    for (int64_t col = left; col < end; col++) {
        real *own = column(e, col);
        real leads[PANEL];
        UNROLL
        for (int t = 0; t < PANEL; t++) {
            leads[t] = own[pivots[t]];
            own[pivots[t]] = own[first + t];
            UNROLL
            for (int earlier = 0; earlier < t; earlier++) {
                leads[t] -= lower[earlier][t] * leads[earlier];
            }
            own[first + t] = leads[t];
        }
    }
}

ALWAYS_INLINE void update_tile(real *tile, const real *panel, int64_t pitch, int64_t first,
                               int64_t n)
{
    vector leads[TILE][PANEL];
    UNROLL
    for (int i = 0; i < TILE * PANEL; i++) {
        leads[i / PANEL][i % PANEL] = splat(tile[i / PANEL * pitch + first + i % PANEL]);
    }
    subtract_from_tile(tile, panel, leads, pitch, (first + PANEL) / LANES * LANES, n);
}

/* Applies the panel at `first` to the columns from `left` to `end`. Their swaps all come first, to
 * keep those stores well ahead of the loads. */
static void apply_panel(const elimination *shared, int64_t first, int64_t left, int64_t end)
{
    const elimination e = *shared; /* which a store of a vector could otherwise change */
    swap_and_solve(&e, first, left, end);
    for (int64_t col = left; col < end; col += TILE) {
        update_tile(column(&e, col), column(&e, first), e.pitch, first, e.n);
    }
}

static void apply_block(const elimination *e, int64_t block, int share, int shares)
{
    for (int64_t left = block + BLOCK + (int64_t)share * GROUP; left < e->n;
         left += (int64_t)shares * GROUP) {
        for (int64_t first = block; first < block + BLOCK; first += PANEL) {
            apply_panel(e, first, left, smaller(left + GROUP, e->n));
        }
    }
}

static void attempt_by_columns(elimination *e, const real *from, int64_t row_stride, scaling how)
{
    copy_transposed(e, from, row_stride, how);
    for (int64_t block = 0;; block += BLOCK) {
        const int64_t end = smaller(block + BLOCK, e->n);
        for (int64_t first = block; first < end; first += PANEL) {
            prefetch_next(e, row_stride, first);
            factor_panel(e, first);
            if (first + PANEL < end) {
                apply_panel(e, first, first + PANEL, end);
            }
        }
        if (end == e->n) {
            return;
        }
        share_block(e, block, apply_block);
    }
}
