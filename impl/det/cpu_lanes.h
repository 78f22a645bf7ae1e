/* Small determinants, one matrix a vector lane.
 *
 * Entry (i, j) of all the matrices is one vector. The lanes choose different pivots, so a swap is a
 * blend: the pivot row is gathered from all rows, and the top row is blended in where it was.
 */
#pragma once

#include "det/cpu_vector.h"

enum {
    /* Beyond this size the blends, and the cache that the lanes fill, cost more than columns do. */
    LANES_MAX_SIZE = LANES >= 8 ? 28 : 20,
    /* Up to this size, a step's choices and multipliers fit in registers. */
    UNROLLED_SIZE = 8,
    /* A spare row takes what is gathered past the end. */
    LANES_ENTRIES = (LANES_MAX_SIZE + 1) * LANES_MAX_SIZE,
};

typedef struct {
    vector mantissa; /* from 2 to 4 in magnitude, unless a pivot was doubtful or not finite */
    integers exponent;
    vector least_pivot;
    factor_range row_factors;
} lane_products;

/* Reads up to a vector past each matrix. */
ALWAYS_INLINE void gather(vector *a, const real *from, int64_t stride, int n)
{
    for (int first = 0; first < n * n; first += LANES) {
        vector square[LANES];
        UNROLL
        for (int lane = 0; lane < LANES; lane++) {
            square[lane] = load(from + lane * stride + first);
        }
        transpose(square);
        UNROLL
        for (int i = 0; i < LANES; i++) {
            a[first + i] = square[i];
        }
    }
}

/* For rows with gaps, and for the end of the batch, where spare lanes repeat the last matrix. */
static void gather_singly(vector *a, const assay_matrices *from, int64_t first, int count)
{
    for (int lane = 0; lane < LANES; lane++) {
        const real *entries =
            (const real *)from->data + (first + smaller(lane, count - 1)) * from->stride;
        for (int64_t i = 0; i < from->n; i++) {
            for (int64_t j = 0; j < from->n; j++) {
                ((real *)&a[i * from->n + j])[lane] = entries[i * from->row_stride + j];
            }
        }
    }
}

/* Returns the matrices to prefetch, or NULL. */
ALWAYS_INLINE const real *gather_matrices(vector *a, const assay_matrices *from, int64_t first,
                                          int count, int n)
{
    const real *entries = (const real *)from->data + first * from->stride;
    const int64_t after = (from->batch - first - LANES) * from->stride;
    if (from->row_stride == n && after >= LANES) {
        gather(a, entries, from->stride, n);
    } else {
        gather_singly(a, from, first, count);
    }
    return after >= LANES * n * n ? entries + LANES * from->stride : NULL;
}

ALWAYS_INLINE lane_products empty_products(void)
{
    return (lane_products){
        .mantissa = splat(1), .least_pivot = splat(INFINITY), .row_factors.least = splat(INFINITY)};
}

ALWAYS_INLINE void include_pivots(lane_products *det, vector pivot, integers swapped)
{
    det->least_pivot = lowered(det->least_pivot, magnitude(pivot));
    det->mantissa *= choose(swapped, -pivot, pivot);
    det->mantissa *= normaliser(det->mantissa, &det->exponent);
}

/* Returns the factor. */
ALWAYS_INLINE vector scale_row(vector *row, lane_products *det, int n)
{
    vector largest = {0};
    UNROLL
    for (int j = 0; j < n; j++) {
        largest = raised(largest, row[j]);
    }
    const vector factor = normaliser(largest, &det->exponent);
    UNROLL
    for (int j = 0; j < n; j++) {
        row[j] *= factor;
    }
    if (n >= ORDER_MATTERS_MIN_SIZE) {
        det->row_factors = widened(det->row_factors, factor);
    }
    return factor;
}

/* Marks each lane's pivot row in `chosen`, unless it is row 0. A NaN is never chosen, but it
 * spoils its row, which is a pivot row in the end. */
ALWAYS_INLINE vector find_pivots(integers *chosen, integers *swapped, const vector *a, int pitch,
                                 int size)
{
    vector pivot = a[0];
    vector largest = magnitude(pivot);
    UNROLL
    for (int i = 1; i < size; i++) {
        chosen[i] = magnitude(a[i * pitch]) > largest;
        largest = raised(largest, a[i * pitch]);
        pivot = choose(chosen[i], a[i * pitch], pivot);
    }
    *swapped = (integers){0};
    UNROLL
    for (int i = size - 1; i > 0; i--) {
        chosen[i] &= ~*swapped;
        *swapped |= chosen[i];
    }
    return pivot;
}

/* Clears the first column of the square of this size that starts at `a`. */
ALWAYS_INLINE void eliminate_column(vector *a, lane_products *det, int pitch, int size)
{
    integers chosen[LANES_MAX_SIZE];
    integers swapped;
    const vector pivot = find_pivots(chosen, &swapped, a, pitch, size);
    include_pivots(det, pivot, swapped);

    const vector inverse = 1 / pivot;
    vector multipliers[LANES_MAX_SIZE];
    UNROLL
    for (int i = 1; i < size; i++) {
        multipliers[i] = choose(chosen[i], a[0], a[i * pitch]) * inverse;
    }
    for (int j = 1; j < size; j++) {
        const vector top = a[j];
        vector lead = top;
        UNROLL
        for (int i = 1; i < size; i++) {
            lead = choose(chosen[i], a[i * pitch + j], lead);
        }
        UNROLL
        for (int i = 1; i < size; i++) {
            a[i * pitch + j] = choose(chosen[i], top, a[i * pitch + j]) - multipliers[i] * lead;
        }
    }
}

/* Returns the next corner. */
ALWAYS_INLINE vector *step(vector *corner, lane_products *det, const real *next, int n, int size)
{
    if (next) {
        prefetch(next + (n - size) * n * LANES, n * LANES);
    }
    eliminate_column(corner, det, n, size);
    return corner + n + 1;
}

ALWAYS_INLINE lane_products det_of_size(const assay_matrices *from, int64_t first, int count, int n)
{
    vector a[LANES_ENTRIES];
    const real *next = gather_matrices(a, from, first, count, n);
    lane_products det = empty_products();
    for (int i = 0; i < n; i++) {
        scale_row(a + i * n, &det, n);
    }
    vector *corner = a;
    for (int size = n; size > UNROLLED_SIZE; size--) {
        corner = step(corner, &det, next, n, size);
    }
    UNROLL
    for (int k = 0; k < UNROLLED_SIZE; k++) {
        const int size = UNROLLED_SIZE - k;
        if (size <= n) {
            corner = step(corner, &det, next, n, size);
        }
    }
    return det;
}

/* Calls `function` with the size as its last argument. The smallest sizes are mostly loop overhead
 * unless the compiler knows them. */
#define CALL_WITH_SIZE(n, function, ...)                                                           \
    ((n) == 2   ? function(__VA_ARGS__, 2)                                                         \
     : (n) == 3 ? function(__VA_ARGS__, 3)                                                         \
     : (n) == 4 ? function(__VA_ARGS__, 4)                                                         \
                : function(__VA_ARGS__, (int)(n)))

static lane_products det_in_lanes(const assay_matrices *from, int64_t first, int count)
{
    return CALL_WITH_SIZE(from->n, det_of_size, from, first, count);
}
