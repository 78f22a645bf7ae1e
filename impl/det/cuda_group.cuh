/* The whole elimination of a matrix that one lane, or a group of lanes, holds in registers. */
#pragma once

#include "det/cuda_step.cuh"

#include <type_traits>

/* A lone lane can afford to swap rows, and so need not carry along those that are used up. A NaN is
 * never swapped up, but it spoils its row, which is a pivot row in the end. */
template <class Real, int N>
static __device__ __forceinline__ pivot_product<Real> eliminate(lane_rows<Real, 1, N> &rows, int)
{
    auto &a = rows.a;
    pivot_product<Real> product;
    bool odd = false;
#pragma unroll
    for (int k = 0; k < N; k++) {
#pragma unroll
        for (int row = k + 1; row < N; row++) {
            const bool swap = fabs(a[row][k]) > fabs(a[k][k]);
            odd ^= swap;
#pragma unroll
            for (int col = k; col < N; col++) {
                const Real top = a[k][col];
                a[k][col] = select(swap, a[row][col], top);
                a[row][col] = select(swap, top, a[row][col]);
            }
        }
        product.include(a[k][k]);
        const Real inverse = inverse_of(a[k][k]);
#pragma unroll
        for (int row = k + 1; row < N; row++) {
            const Real multiplier = a[row][k] * inverse;
#pragma unroll
            for (int col = k + 1; col < N; col++) {
                a[row][col] = fma(-multiplier, a[k][col], a[row][col]);
            }
        }
    }
    product.significand = odd ? -product.significand : product.significand;
    return product;
}

/* Each pair of pivot rows that came out of order changes the sign. Only the parity of their number
 * matters, so the sets of earlier, higher rows are added modulo 2 and counted once. */
template <class Real, int LANES, int COLS>
requires(LANES > 1) static __device__ __forceinline__ pivot_product<Real> eliminate(
    lane_rows<Real, LANES, COLS> &rows, int n)
{
    using held = lane_rows<Real, LANES, COLS>;
    using row_set = std::conditional_t<LANES * held::SLOTS <= 32, uint32_t, uint64_t>;
    row_set seen = 0;
    row_set inversions = 0;
    pivot_product<Real> product;
    for_each_step<COLS, held::GRAIN>(COLS - n, [&](int col, auto window) {
        const auto chosen = rows.template choose_pivot<window.value>(col);
        rows.template update<window.value + 1>(chosen);
        product.include(chosen.value);
        inversions ^= seen >> chosen.row;
        seen |= row_set(1) << chosen.row;
    });
    product.significand = __popcll(inversions) % 2 ? -product.significand : product.significand;
    return product;
}
