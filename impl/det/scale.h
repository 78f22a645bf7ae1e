/* Scaling by powers of two, which is exact, keeps elimination within the range of the type.
 *
 * A first attempt scales only the rows, each to a largest entry near 1. That is cheap, leaves all
 * the range above for growth, and makes the choice of pivots blind to the rows' units. Whatever
 * underflows is then negligible beside its column, unless the whole column is tiny, and such a
 * column shows as a tiny pivot. Only then does a second attempt scale the columns too, with the
 * functions here.
 */
#pragma once

#include "core/real.h"

/* Below that of any entry, even after its row is scaled. */
enum { NO_EXPONENT = -2200 };

/* Of a pivot. It leaves room for the precision of the type, and for as much growth again. */
CONSTANT_INLINE int least_trusted_exponent(assay_real type)
{
    return type == ASSAY_F64 ? -900 : -78;
}

/* The second attempt puts the largest entries here: half the range above 1 is left for growth, and
 * the rest keeps small entries from underflow. */
CONSTANT_INLINE int top_exponent(assay_real type)
{
    return type == ASSAY_F64 ? 512 : 64;
}

/* The largest exponent among `count` entries, each less its offset if there are offsets. */
SHARED_INLINE int largest_exponent(const void *entries, assay_real type, int64_t count,
                                   int64_t step, const int *offsets)
{
    int largest = NO_EXPONENT;
    ROLLED
    for (int64_t i = 0; i < count; i++) {
        const double entry = real_at(entries, type, i * step);
        if (has_exponent(entry)) {
            const int exponent = exponent_of(entry) - (offsets ? offsets[i] : 0);
            largest = exponent > largest ? exponent : largest;
        }
    }
    return largest;
}

SHARED_INLINE int row_exponent(const void *row, assay_real type, int64_t n)
{
    return largest_exponent(row, type, n, 1, NULL);
}

/* Copies a column, in place if need be, with the rows' exponents and its own taken out. Returns its
 * own. */
SHARED_INLINE int scale_column(void *to, int64_t to_step, const void *from, int64_t from_step,
                               assay_real type, int64_t n, const int *row_exponents)
{
    const int own = largest_exponent(from, type, n, from_step, row_exponents) - top_exponent(type);
    ROLLED
    for (int64_t i = 0; i < n; i++) {
        const double entry = real_at(from, type, i * from_step);
        set_real(to, type, i * to_step, times_power_of_two(entry, -row_exponents[i] - own));
    }
    return own;
}
