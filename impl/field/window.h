/* How a strip is reduced on the GPU.
 *
 * A round reduces a window of a few more rows than the strip has columns. A step with pivot p in
 * row r and column j adds 1 to p, and then adds row r, times a[i][j] / p, to every row i, r
 * included. That is Gauss-Jordan elimination with the transform left in column j. The pivot rows S,
 * listed by column, then do the same to all the other rows at once: strip += strip · S.
 *
 * One round is enough for a dense strip. While columns are still open, the rows that are not zero
 * in them are candidates for the next window. Each open column's slot goes to the first row that
 * leads in that column, since such rows are independent and are most of what a sparse matrix needs.
 * The other slots take any row.
 */
#pragma once

#include "field/kernels.h"

/* A quarter more rows than columns: a random window falls short with chance 2⁻⁶⁴. */
CONSTANT_INLINE int window_rows(int entry_bits)
{
    return strip_width(entry_bits) / entry_bits * 5 / 4;
}

/* A slot goes to the lowest candidate: a row's number, plus FILLER if it does not lead there. */
#define FILLER UINT32_C(0x80000000)
#define NO_ROW UINT32_MAX

/* Counts down, since leaders crowd the first slots. */
SHARED_INLINE int filler_slot(int64_t row, int entry_bits)
{
    return window_rows(entry_bits) - 1 - (int)((uint32_t)row % (uint32_t)window_rows(entry_bits));
}

/* -1 for an empty slot. */
SHARED_INLINE int32_t candidate_row(uint32_t candidate)
{
    return candidate == NO_ROW ? -1 : (int32_t)(candidate & ~FILLER);
}
