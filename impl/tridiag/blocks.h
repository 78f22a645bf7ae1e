/* Small matrices, and the blocks of a matrix that splits. Both are solved by plain bisection, with
 * an eigenvalue in each lane: a pass over so few rows costs less than choosing its shift with care.
 *
 * The eigenvalues of the blocks, taken together, are within a fraction of the tolerance of the
 * matrix's own.
 */
#pragma once

#include "tridiag/sturm.h"

/* A GPU's thread holds such a matrix in its registers, and never has to rescale its minors. */
SHARED_INLINE bool is_tiny(const tridiag_job *job)
{
    return job->t.n > 0 && job->t.n <= RESCALE_ROWS && job->tolerance == 0;
}

/* Splitting means finding every eigenvalue, which cannot pay if only a few are wanted. */
SHARED_INLINE bool wants_enough_to_split(const tridiag_job *job)
{
    const int share = 8; /* one eigenvalue in so many */
    return job->capacity * share >= job->t.n;
}

/* The block that a row is in. */
typedef struct {
    int32_t start, size;
} row_block;

/* An entry may go if it is tiny. It may also go if the rotation that would clear it is so slight
 * that it changes the entries around it by as little, which is Kahan's test. */
SHARED_INLINE bool is_negligible(const packed_row *rows, int64_t row, int64_t n, double tolerance)
{
    const double own = fabs(rows[row].e);
    const double around = fabs(rows[row - 1].e) + own + (row + 1 < n ? fabs(rows[row + 1].e) : 0);
    return own <= tolerance / 4 ||
           own * around <= fabs(rows[row].d - rows[row - 1].d) * tolerance / 16;
}

/* One eigenvalue of a small matrix or a block. */
typedef struct {
    const packed_row *rows;
    int size, index; /* of the matrix, and of the eigenvalue */
    double tolerance;
} small_task;

typedef struct {
    double low, high;
    int halvings; /* that bring it within the tolerance */
} bracket;

SHARED_INLINE bracket with_halvings(bracket all, double tolerance)
{
    if (all.high - all.low > tolerance) {
        all.halvings = exponent_of(all.high - all.low) - exponent_of(tolerance) + 1;
    }
    return all;
}

/* Gershgorin's bounds, without the entries that join the block to others. */
SHARED_INLINE bracket first_bracket(small_task task)
{
    bracket all = {INFINITY, -INFINITY, 0};
    double before = 0;
    for (int i = 0; i < task.size; i++) {
        const double after = i + 1 < task.size ? fabs(task.rows[i + 1].e) : 0;
        all.low = lower(all.low, task.rows[i].d - (before + after));
        all.high = higher(all.high, task.rows[i].d + (before + after));
        before = after;
    }
    return with_halvings(all, task.tolerance);
}
