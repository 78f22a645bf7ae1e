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

#include "core/launch.cuh"
#include "det/job.h"
#include "det/scale.h"

/* A real's sign, exponent and leading digits are all in its high 32 bits. */
template <class Real>
struct format {
    static constexpr bool DOUBLE = sizeof(Real) == sizeof(double);
    static constexpr assay_real TYPE = DOUBLE ? ASSAY_F64 : ASSAY_F32;
    static constexpr int SHIFT = DOUBLE ? 20 : 23;
    static constexpr int BIAS = DOUBLE ? 1023 : 127;
    static constexpr uint32_t MAGNITUDE = 0x7FFFFFFF;
    static constexpr uint32_t LEAST_NORMAL = 1 << SHIFT;
    static constexpr uint32_t EXPONENT = (2 * BIAS + 1) << SHIFT;
    static constexpr uint32_t TWO = (BIAS + 1) << SHIFT;
};

static __device__ __forceinline__ uint32_t high_word(float x)
{
    return __float_as_uint(x);
}

static __device__ __forceinline__ uint32_t high_word(double x)
{
    return __double2hiint(x);
}

/* The power of two that brings a normal number with this high word to between 2 and 4, which is the
 * one such range that has a factor for every number. Adds the exponent that it takes out. */
template <class Real>
static __device__ __forceinline__ Real normaliser(uint32_t high, int &exponent)
{
    using F = format<Real>;
    const uint32_t field = high & F::EXPONENT;
    exponent += int(field >> F::SHIFT) - (F::BIAS + 1);
    if constexpr (F::DOUBLE) {
        return __hiloint2double(F::EXPONENT - field, 0);
    } else {
        return __uint_as_float(F::EXPONENT - field);
    }
}

/* The larger of a high word and that of an entry's magnitude. */
static __device__ __forceinline__ uint32_t raised(uint32_t high, float entry)
{
    return high_word(fmaxf(__uint_as_float(high), fabsf(entry)));
}

static __device__ __forceinline__ uint32_t raised(uint32_t high, double entry)
{
    return max(high, high_word(entry) & format<double>::MAGNITUDE);
}

/* A division would branch, for pivots that never come here. */
static __device__ __forceinline__ float reciprocal(float x)
{
    float guess;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
    return fmaf(guess, fmaf(-x, guess, 1), guess);
}

static __device__ __forceinline__ double reciprocal(double x)
{
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
    const double error = fma(-x, guess, 1.0);
    return fma(guess, fma(error, error, error), guess);
}

template <int EXPONENT, class Real>
static __device__ __forceinline__ bool is_below(Real x)
{
    return fabs(x) < Real(times_power_of_two(1, EXPONENT));
}

template <class Real>
static __device__ __forceinline__ bool is_doubtful(Real pivot)
{
    return is_below<least_trusted_exponent(format<Real>::TYPE)>(pivot);
}

/* 0 for a column so small that it may as well be clear already. */
template <class Real>
static __device__ __forceinline__ Real inverse_of(Real pivot)
{
    const Real inverse = reciprocal(pivot);
    return is_below<1 - format<Real>::BIAS>(pivot) ? 0 : inverse;
}

template <class Real, int SLOTS>
struct pivot {
    uint32_t row;
    Real value;
    Real multipliers[SLOTS];
};

/* Takes values, so that the compiler does not select an address, which registers lack. */
template <class Real>
static __device__ __forceinline__ Real select(bool first, Real a, Real b)
{
    return first ? a : b;
}

template <class Real, int LANES, int SLOTS, int COLS, int GRAIN>
struct lane_rows {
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

template <class Real>
static __device__ __forceinline__ const Real *matrix_at(const assay_matrices &a, int64_t index)
{
    return static_cast<const Real *>(a.data) + index * a.stride;
}
