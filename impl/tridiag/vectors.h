/* Eigenvectors, each on its own: a twisted factorisation in double-double arithmetic.
 *
 * Such a vector's error is the arithmetic's precision over the gap to the next eigenvalue, so the
 * method fails on clusters. They are therefore broken up first. Each diagonal entry is moved by a
 * fixed pseudo-random amount of at most ε·‖T‖₁, no more than any stable method's rounding moves it.
 * That leaves gaps near ε, which a precision of ε² resolves. For each vector:
 *
 *   refine.h   finds the perturbed matrix's eigenvalue, to about ε²;
 *   twist.h    solves the recurrence from each end, and joins the two where the vector is largest;
 *   finish.h   scales it, and makes it orthogonal to any neighbour that chance left too close.
 *
 * This file has the data that they share.
 */
#pragma once

#include "tridiag/sturm.h"

/* An off-diagonal entry below this cuts the matrix into blocks, and is raised to it. A row then
 * changes the solution's size by a factor of at most 2¹⁰², and SPAN_ROWS of them cannot overflow.
 */
#define LEAST_COUPLING 0x1p-100
enum { SPAN_ROWS = 8 };

/* Row i of (T − x)·z = 0, as z[i+1] = (d − x)·factor·z[i] − ratio·z[i−1]. The off-diagonal entries
 * are taken to be exactly −1/factor, which rounds them once and for all. */
typedef struct __attribute__((aligned(16))) {
    double d_high, d_low;
    double ratio_high, ratio_low;
    double factor;
    int64_t block_start; /* the first row after the latest cut */
} recurrence_row;

/* The two ways through a matrix. */
enum { DOWNWARDS, UPWARDS, DIRECTIONS };

/* What is known of a vector that has been written, but not yet scaled. */
typedef struct {
    double base, offset;       /* the eigenvalue is their sum */
    double scales[DIRECTIONS]; /* for the entries before the twist, and after it */
    double peak;               /* the entry at the twist, which has not been written */
    int64_t twist;
} vector_facts;

/* A solution of the recurrence at two neighbouring rows, times 2^exponent. */
typedef struct {
    double high[2], low[2];
    int64_t exponent;
} checkpoint;

typedef struct {
    /* Each matrix from the top and then from the bottom, with padding above to whole spans. */
    recurrence_row *rows;
    int64_t row_count; /* in one direction */
    vector_facts *facts;
    /* The search for a twist keeps, for each lane at work, a checkpoint for each segment of the
     * rows and a level for each row of one segment. */
    int64_t segment_rows, segments;
    checkpoint *checkpoints;
    int64_t *levels;
} vector_workspace;

/* Up to `spare_bytes` may be spent on one long segment, which saves a pass over the matrix.
 * Otherwise a lane's memory grows with the square root of the rows. */
static inline vector_workspace take_vector_workspace(assay_context *context, place where,
                                                     const tridiag_job *job, int64_t lanes,
                                                     int64_t spare_bytes)
{
    const int64_t rows = round_up(larger(job->t.n, 1), SPAN_ROWS);
    const int64_t shortest = (int64_t)sqrt((double)rows * sizeof(checkpoint) / sizeof(int64_t));
    const int64_t longest = larger(shortest, spare_bytes / lanes / (int64_t)sizeof(int64_t));
    const int64_t segment_rows = smaller(rows, round_up(longest, SPAN_ROWS));
    vector_workspace space = {
        .row_count = rows, .segment_rows = segment_rows, .segments = divide_up(rows, segment_rows)};
    space.rows = (recurrence_row *)workspace_take(
        context, where, job->t.batch * DIRECTIONS * rows * (int64_t)sizeof(recurrence_row));
    space.facts = (vector_facts *)workspace_take(
        context, where, job->t.batch * job->capacity * (int64_t)sizeof(vector_facts));
    space.checkpoints = (checkpoint *)workspace_take(
        context, where, lanes * space.segments * (int64_t)sizeof(checkpoint));
    space.levels =
        (int64_t *)workspace_take(context, where, lanes * segment_rows * (int64_t)sizeof(int64_t));
    return space;
}

SHARED_INLINE recurrence_row *rows_of(const vector_workspace *space, int64_t index, int way)
{
    return space->rows + (index * DIRECTIONS + way) * space->row_count;
}

/* ε·‖T‖₁, scaled. The zero matrix has the least that any other can have. */
SHARED_INLINE double perturbation_of(const matrix_facts *facts)
{
    return DBL_EPSILON * higher(0.125, higher(fabs(facts->low), fabs(facts->high)));
}

/* Rounds a number within Gershgorin's bounds so that the difference of any two is exact. */
SHARED_INLINE double on_grid(double x, double perturbation)
{
    const int step = exponent_of(perturbation) + 1;
    return times_power_of_two(rint(times_power_of_two(x, -step)), step);
}

/* From -1 to 1, by SplitMix64's mixing of the row's number. */
SHARED_INLINE double noise_at(int64_t row)
{
    uint64_t bits = (uint64_t)(row + 1) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (double)(int64_t)(bits ^ bits >> 31) * 0x1p-63;
}

SHARED_INLINE double factor_for(double e)
{
    return -1 / (fabs(e) < LEAST_COUPLING ? LEAST_COUPLING : e);
}

/* The row at `position` on the way through a matrix. Its block_start is that position if a cut
 * lies just before it, and otherwise 0: the caller takes the running maximum. */
SHARED_INLINE recurrence_row make_row(const tridiag_job *job, const vector_workspace *space,
                                      int64_t index, int way, int64_t position)
{
    const int64_t last = space->row_count - 1;
    const int64_t row = way == DOWNWARDS ? position : last - position;
    const packed_row *packed = job->rows + (index + 1) * job->packed_rows - space->row_count + row;
    const double below = row < last ? packed[1].e : 0;
    const double behind = way == DOWNWARDS ? packed->e : below;
    const double ahead = way == DOWNWARDS ? below : packed->e;
    const double perturbation = perturbation_of(&job->facts[index]);
    const double d_high = on_grid(packed->d, perturbation);
    const double factor = factor_for(ahead);
    const double divisor = factor_for(behind);
    const double ratio = factor / divisor;
    const recurrence_row made = {d_high, fma(perturbation, noise_at(row), packed->d - d_high),
                                 ratio,  fma(-ratio, divisor, factor) / divisor,
                                 factor, fabs(behind) < LEAST_COUPLING ? position : 0};
    return made;
}
