/* Small determinants, one matrix a vector lane.
 *
 * Entry (i, j) of all the matrices is one vector. The lanes choose different pivots, so a swap is a
 * blend: the pivot row is gathered from all rows, and the top row is blended in where it was.
 */
#pragma once

#include "det/cpu_vector.h"

/* Beyond this size the blends, and the cache that the lanes fill, cost more than rows would. */
enum { LANES_MAX_SIZE = VECTOR_BYTES == 64 ? 24 : 16 };

typedef struct {
    vector mantissa;
    integers exponent;
    integers doubt; /* a pivot was too small to trust */
} lane_products;

/* Lanes past `count` repeat the last matrix. */
ALWAYS_INLINE void gather_scaled(vector *a, lane_products *det, const assay_matrices *from,
                                 int64_t first, int count, int n)
{
    const real *matrices[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        matrices[lane] =
            (const real *)from->data + (first + smaller(lane, count - 1)) * from->stride;
    }
    for (int i = 0; i < n; i++) {
        vector largest = {0};
        for (int j = 0; j < n; j++) {
            vector entry = {0};
            UNROLL
            for (int lane = 0; lane < LANES; lane++) {
                entry[lane] = matrices[lane][i * from->row_stride + j];
            }
            a[i * n + j] = entry;
            largest = raised(largest, entry);
        }
        const vector factor = normaliser(largest, &det->exponent);
        for (int j = 0; j < n; j++) {
            a[i * n + j] *= factor;
        }
    }
}

/* Marks each lane's pivot row in `chosen`, unless it is row k. A NaN is taken at once, so that it
 * reaches the product. */
ALWAYS_INLINE vector find_pivots(integers *chosen, integers *swapped, const vector *a, int k, int n)
{
    vector pivot = a[k * n + k];
    for (int i = k + 1; i < n; i++) {
        chosen[i] = (integers)magnitude(a[i * n + k]) > (integers)magnitude(pivot);
        pivot = choose(chosen[i], a[i * n + k], pivot);
    }
    *swapped = (integers){0};
    for (int i = n - 1; i > k; i--) {
        chosen[i] &= ~*swapped;
        *swapped |= chosen[i];
    }
    return pivot;
}

ALWAYS_INLINE void eliminate_column(vector *a, lane_products *det, int k, int n)
{
    integers chosen[LANES_MAX_SIZE];
    integers swapped;
    const vector pivot = find_pivots(chosen, &swapped, a, k, n);
    det->doubt |= magnitude(pivot) < least_trusted_pivot();
    det->mantissa *= choose(swapped, -pivot, pivot);
    det->mantissa *= normaliser(det->mantissa, &det->exponent);

    const vector inverse = 1 / pivot;
    vector multipliers[LANES_MAX_SIZE];
    for (int i = k + 1; i < n; i++) {
        multipliers[i] = choose(chosen[i], a[k * n + k], a[i * n + k]) * inverse;
    }
    for (int j = k + 1; j < n; j++) {
        const vector top = a[k * n + j];
        vector lead = top;
        for (int i = k + 1; i < n; i++) {
            lead = choose(chosen[i], a[i * n + j], lead);
        }
        for (int i = k + 1; i < n; i++) {
            a[i * n + j] = choose(chosen[i], top, a[i * n + j]) - multipliers[i] * lead;
        }
    }
}

ALWAYS_INLINE lane_products lanes_of_size(const assay_matrices *from, int64_t first, int count,
                                          int n)
{
    vector a[LANES_MAX_SIZE * LANES_MAX_SIZE];
    lane_products det = {.mantissa = splat(1)};
    gather_scaled(a, &det, from, first, count, n);
    for (int k = 0; k < n; k++) {
        eliminate_column(a, &det, k, n);
    }
    return det;
}

/* The smallest sizes are mostly loop overhead unless the compiler knows them. */
static lane_products det_in_lanes(const assay_matrices *from, int64_t first, int count)
{
    switch (from->n) {
    case 2:
        return lanes_of_size(from, first, count, 2);
    case 3:
        return lanes_of_size(from, first, count, 3);
    case 4:
        return lanes_of_size(from, first, count, 4);
    default:
        return lanes_of_size(from, first, count, (int)from->n);
    }
}
