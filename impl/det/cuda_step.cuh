/* One step of elimination on rows that lie in the registers of a group of lanes.
 *
 * Row r is in slot r / LANES of lane r % LANES. No row ever moves: the pivot row is shuffled to the
 * other lanes an entry at a time, and clears itself too, with a multiplier of exactly 1. A row of
 * zeros is never chosen again, unless the determinant is zero anyway.
 *
 * Registers cannot be indexed, and wholly unrolled code would outgrow the instruction cache. So the
 * columns are taken in windows of GRAIN, each with a rolled loop that selects its pivot column. A
 * matrix lies against the last column, and a smaller one simply starts later.
 */
#pragma once

#include "det/cuda_real.cuh"

template <class Real, int SLOTS>
struct pivot {
    uint32_t row;
    Real value;
    Real multipliers[SLOTS];
};

template <class Real, int LANES, int COLS>
struct lane_rows {
    static constexpr int SLOTS = (COLS + LANES - 1) / LANES;
    /* Narrow windows waste fewer updates, but each has its own code. */
    static constexpr int MOST_COLS_IN_PAIRS = 36;
    static constexpr int GRAIN = LANES == 1 ? 1 : COLS <= MOST_COLS_IN_PAIRS ? 2 : 4;
    static_assert(COLS % GRAIN == 0);
    static constexpr int ROW_BITS = 32 - __builtin_clz(2 * LANES * SLOTS - 1) - 1;

    Real a[SLOTS][COLS];

    /* How many warps a multiprocessor should hold. Left to itself, the compiler takes every
     * register. */
    static constexpr int resident_warps()
    {
        constexpr int SCHEDULERS = 4, REGISTERS_A_LANE = 512, BESIDE_ENTRIES = 40;
        return SCHEDULERS * (REGISTERS_A_LANE / (sizeof a / sizeof(int) + BESIDE_ENTRIES));
    }

    /* The entry in this row of a column that is spread as the matrix's are. */
    template <class Column>
    static __device__ __forceinline__ Real broadcast(uint32_t row, Column in_slot)
    {
        Real own = in_slot(0);
#pragma unroll
        for (int slot = 1; slot < SLOTS; slot++) {
            own = select(row >= slot * LANES, in_slot(slot), own);
        }
        return __shfl_sync(ALL_LANES, own, row, LANES);
    }

    /* A row's number replaces the last bits of its magnitude, so that one maximum finds both. The
     * pivot may then fall short of the largest entry by one part in 2¹³. A NaN beats everything. */
    template <int WINDOW>
    __device__ __forceinline__ pivot<Real, SLOTS> choose_pivot(int col) const
    {
        constexpr uint32_t ROW_MASK = (1 << ROW_BITS) - 1;
        const uint32_t lane = threadIdx.x % LANES;
        Real column[SLOTS];
        uint32_t best = 0;
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            column[slot] = a[slot][WINDOW];
#pragma unroll
            for (int later = WINDOW + 1; later < WINDOW + GRAIN; later++) {
                column[slot] = select(col >= later, a[slot][later], column[slot]);
            }
            const uint32_t magnitude =
                high_word(column[slot]) & (format<Real>::MAGNITUDE - ROW_MASK);
            best = max(best, magnitude | (slot * LANES + lane));
        }
        if constexpr (LANES == WARP) {
            best = __reduce_max_sync(ALL_LANES, best);
        } else if constexpr (LANES == WARP / 2) {
            const bool upper = threadIdx.x & LANES;
            best = select(upper, __reduce_max_sync(ALL_LANES, upper ? best : 0),
                          __reduce_max_sync(ALL_LANES, upper ? 0 : best));
        } else {
#pragma unroll
            for (int distance = 1; distance < LANES; distance *= 2) {
                best = max(best, __shfl_xor_sync(ALL_LANES, best, distance));
            }
        }
        pivot<Real, SLOTS> chosen = {best & ROW_MASK};
        chosen.value = broadcast(chosen.row, [&](int slot) { return column[slot]; });
        const Real inverse = inverse_of(chosen.value);
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            chosen.multipliers[slot] =
                slot * LANES + lane == chosen.row ? 1 : column[slot] * inverse;
        }
        return chosen;
    }

    /* Columns from FIRST on. What becomes of those that are used up does not matter. */
    template <int FIRST>
    __device__ __forceinline__ void update(const pivot<Real, SLOTS> &by)
    {
#pragma unroll
        for (int col = FIRST; col < COLS; col++) {
            const Real lead = broadcast(by.row, [&](int slot) { return a[slot][col]; });
#pragma unroll
            for (int slot = 0; slot < SLOTS; slot++) {
                a[slot][col] = fma(-by.multipliers[slot], lead, a[slot][col]);
            }
        }
    }
};

template <int VALUE>
struct constant {
    static constexpr int value = VALUE;
};

/* Calls `step` for each k up to END, with the first of k's window of WIDTH as a constant. */
template <int END, int WIDTH, int WINDOW = 0, class Step>
static __device__ __forceinline__ void for_each_step(int k, Step step)
{
    if constexpr (WINDOW < END) {
#pragma unroll 1
        for (; k < WINDOW + WIDTH; k++) {
            step(k, constant<WINDOW>());
        }
        for_each_step<END, WIDTH, WINDOW + WIDTH>(k, step);
    }
}
