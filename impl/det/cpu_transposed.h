/* A scaled, transposed copy of one matrix, in which a column is a run of vectors. */
#pragma once

#include "det/cpu_attempt.h"

enum {
    PANEL = 4,
    TILE = VECTOR_BYTES == 64 ? 4 : 2, /* its pivot rows take half the registers */
    BLOCK = 64,                        /* its multipliers stay in L2 */
    GROUP = 16,
};

ALWAYS_INLINE real *column(const elimination *e, int64_t col)
{
    return e->entries + col * e->pitch;
}

/* A vector's worth of rows. A last square overlaps the one before it. Rows past the end become
 * zeros. Returns the exponents taken out. */
static integers copy_strip(const elimination *e, const real *from, int64_t row_stride, int64_t top,
                           factor_range *factors)
{
    const int64_t n = e->n;
    const int64_t step = e->pitch / LANES;
    vector *strip = (vector *)(e->entries + top);
    vector largest = {0};
    for (int64_t done = 0; done < n; done += LANES) {
        const int64_t left = smaller(done, n - LANES);
        vector square[LANES];
        UNROLL
        for (int i = 0; i < LANES; i++) {
            square[i] = load(from + smaller(top + i, n - 1) * row_stride + left);
        }
        transpose(square);
        vector here = {0};
        UNROLL
        for (int j = 0; j < LANES; j++) {
            strip[(left + j) * step] = square[j];
            here = raised(here, square[j]);
        }
        largest = raised(largest, here);
    }
    const integers wanted = lane_numbers() < (real_bits)(n - top);
    integers exponents = {0};
    vector factor = normaliser(largest, &exponents);
    *factors = widened(*factors, factor);
    factor = choose(wanted, factor, splat(0));
    for (int64_t j = 0; j < n; j++) {
        strip[j * step] *= factor;
    }
    for (int64_t j = n; j % PANEL; j++) {
        strip[j * step] = splat(0);
    }
    return exponents & wanted;
}

static void copy_columns(elimination *e, const real *from, int64_t row_stride)
{
    integers exponents = {0};
    factor_range factors = {.least = splat(INFINITY)};
    for (int64_t top = 0; top < e->n; top += LANES) {
        const integers of_strip = copy_strip(e, from, row_stride, top, &factors);
        exponents += of_strip;
        for (int lane = 0; lane < LANES; lane++) {
            e->row_exponents[top + lane] = (int)of_strip[lane];
        }
    }
    factors.most = (vector)((integers){0} + largest_lane((integers)factors.most));
    e->uneven_rows = largest_lane(-is_uneven(factors));
    for (int lane = 0; lane < LANES; lane++) {
        e->det.exponent += (int)exponents[lane];
    }
}

static void copy_transposed(elimination *e, const real *from, int64_t row_stride, scaling how)
{
    if (how == ROWS_ONLY) {
        copy_columns(e, from, row_stride);
    } else {
        copy_equilibrated(e, from, row_stride, how, 1, e->pitch);
    }
}

/* Each panel asks for as many rows of the next matrix as it has columns. */
ALWAYS_INLINE void prefetch_next(const elimination *e, int64_t row_stride, int64_t first)
{
    for (int64_t row = first; e->next && row < smaller(first + PANEL, e->n); row++) {
        prefetch(e->next + row * row_stride, e->n);
    }
}

/* A row's number replaces the last bits of its magnitude, so that one maximum finds both. A NaN
 * beats everything, and so reaches the product. */
ALWAYS_INLINE real_bits row_mask_for(int64_t vectors)
{
    return (real_bits)(UINT64_MAX >> __builtin_clzll((uint64_t)vectors * LANES));
}

ALWAYS_INLINE integers pivot_keys(vector entries, integers rows, real_bits row_mask)
{
    return ((integers)magnitude(entries) & ~row_mask) | rows;
}

/* Takes the products of a panel's columns and `leads` from a tile's columns, from this row down. */
ALWAYS_INLINE void subtract_from_tile(real *tile, const real *panel, vector leads[TILE][PANEL],
                                      int64_t pitch, int64_t top, int64_t n)
{
    for (int64_t row = top; row < n; row += LANES) {
        vector multipliers[PANEL];
        UNROLL
        for (int t = 0; t < PANEL; t++) {
            multipliers[t] = load(panel + t * pitch + row);
        }
        UNROLL
        for (int c = 0; c < TILE; c++) {
            vector sum = load(tile + c * pitch + row);
            UNROLL
            for (int t = 0; t < PANEL; t++) {
                sum -= multipliers[t] * leads[c][t];
            }
            *(vector *)(tile + c * pitch + row) = sum;
        }
    }
}

typedef void block_step(const elimination *e, int64_t block, int share, int shares);

/* Applies a block to the columns outside it, which the threads share. */
static void share_block(const elimination *e, int64_t block, block_step *apply)
{
    if (e->threads == 1) {
        apply(e, block, 0, 1);
        return;
    }
#pragma omp parallel for num_threads(e->threads)
    for (int share = 0; share < e->threads; share++) {
        apply(e, block, share, e->threads);
    }
}
