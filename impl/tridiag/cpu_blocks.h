/* Cutting a matrix into blocks whose eigenvalues, taken together, are within a fraction of the
 * tolerance of its own. */
#pragma once

#include "tridiag/sturm.h"

/* The block that a row is in. */
typedef struct {
    int32_t start, size;
} row_block;

/* An entry may go if it is tiny. It may also go if the rotation that would clear it is so slight
 * that it changes the entries around it by as little, which is Kahan's test. */
static inline bool is_negligible(const packed_row *rows, int64_t row, int64_t n, double tolerance)
{
    const double own = fabs(rows[row].e);
    const double around = fabs(rows[row - 1].e) + own + (row + 1 < n ? fabs(rows[row + 1].e) : 0);
    return own <= tolerance / 4 ||
           own * around <= fabs(rows[row].d - rows[row - 1].d) * tolerance / 16;
}

/* Returns the sum of the squares of the blocks' sizes, which is what solving them all costs. */
static inline double mark_blocks(row_block *blocks, const packed_row *rows, int64_t n,
                                 double tolerance)
{
    double cost = 0;
    for (int64_t start = 0, end = 1; start < n; end++) {
        if (end == n || is_negligible(rows, end, n, tolerance)) {
            const row_block block = {(int32_t)start, (int32_t)(end - start)};
            cost += (double)block.size * block.size;
            while (start < end) {
                blocks[start++] = block;
            }
        }
    }
    return cost;
}

/* With no branch on the values, this takes a fraction of qsort's time, which would be most of the
 * whole. Returns whichever array has the result. */
static inline const double *merge_sort(double *values, double *spare, int64_t n)
{
    for (int64_t run = 1; run < n; run *= 2) {
        for (int64_t first = 0; first < n; first += 2 * run) {
            const int64_t middle = smaller(first + run, n);
            const int64_t end = smaller(middle + run, n);
            int64_t left = first;
            int64_t right = middle;
            double *to = spare + first;
            while (left < middle && right < end) {
                const bool takes_right = values[right] < values[left];
                *to++ = lower(values[right], values[left]);
                right += takes_right;
                left += !takes_right;
            }
            for (int64_t i = left < middle ? left : right; to < spare + end; i++) {
                *to++ = values[i];
            }
        }
        double *merged = spare;
        spare = values;
        values = merged;
    }
    return values;
}
