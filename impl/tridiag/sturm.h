/* Two ways to count the eigenvalues below a shift x, a packed row at a time.
 *
 * The three-term form follows the leading minors, p ← (d − x)·p₁ − e²·p₂, and counts their changes
 * of sign. It has no division, and ends with the determinant. Its dangers are underflow, and
 * sticking at zero where e is zero. Both go if e² is raised to at least 2⁻¹¹⁸, which moves no
 * eigenvalue by more than ε·‖T‖₁/8: the larger of two neighbouring minors then shrinks by at most
 * 2⁻¹²⁰ a row, and 16 rows fit between 2⁹⁸⁰ and underflow.
 *
 * The ratio form follows the pivots, q ← (d − x) − e·(e/q). It changes no entry and squares none,
 * so it keeps relative accuracy over the whole range of a double.
 */
#pragma once

#include "tridiag/job.h"

enum { RESCALE_ROWS = 16, MINOR_EXPONENT = 980 };

SHARED_INLINE double raised_square(double e)
{
    return higher(e * e, 0x1p-118);
}

#define FIRST_MINOR 0x1p980

/* Brings the larger minor back to about FIRST_MINOR. Returns the power of two taken out of both. */
SHARED_INLINE int64_t rescale(double *latest, double *previous)
{
    const uint64_t field = UINT64_C(0x7FF) << DOUBLE_FRACTION_BITS;
    const uint64_t exponent = (uint64_t)larger((int64_t)(bits_of(*latest) & field),
                                               (int64_t)(bits_of(*previous) & field));
    /* The factor may be too large for a double, so it is applied in two halves. */
    const uint64_t aim = (uint64_t)(MINOR_EXPONENT + 3 * DOUBLE_BIAS) << DOUBLE_FRACTION_BITS;
    const uint64_t half = (aim - exponent) >> 1 & field;
    *latest = *latest * from_bits(half) * from_bits(half);
    *previous = *previous * from_bits(half) * from_bits(half);
    return 2 * (DOUBLE_BIAS - (int64_t)(half >> DOUBLE_FRACTION_BITS));
}

/* log₂ of the determinant's magnitude, but for a constant, and never minus infinity. */
SHARED_INLINE double log_magnitude(double latest, int64_t taken_out)
{
    return (double)taken_out + log2f((float)(higher(fabs(latest), 0x1p900) / FIRST_MINOR));
}

/* A pivot of exactly zero becomes `tie`: -DBL_MIN counts an eigenvalue at x, DBL_MIN does not. */
SHARED_INLINE double next_pivot(double pivot, packed_row row, double x, double tie)
{
    const double next = row.d - x - row.e * (row.e / pivot);
    const double tiny = next == 0 ? tie : copysign(DBL_MIN, next);
    return fabs(next) < DBL_MIN ? tiny : next;
}
