/* Solutions of (T − x)·z = 0 from one end of the matrix, a span of rows at a time, in double-double
 * arithmetic: each number is the sum of a high and a low double.
 *
 * The code here and in the files that use it serves a group of vectors. On the CPU it has a lane of
 * the vector registers for each. On the GPU a group is one vector, and has a thread to itself.
 */
#pragma once

#include "tridiag/vectors.h"

#ifdef __CUDACC__
#define GROUP_INLINE static __device__ __forceinline__
#define EACH_LANE(lane) for (int lane = 0; lane < GROUP; lane++)
#define EACH_ROW(i) _Pragma("unroll") for (int i = 0; i < SPAN_ROWS; i++)
/* The lanes of a warp interleave their levels. */
enum { GROUP = 1, LEVEL_STRIDE = 32 };

/* A product that is not fused with a later sum. */
GROUP_INLINE double rounded_product(double a, double b)
{
    return __dmul_rn(a, b);
}

GROUP_INLINE void prefetch_span(const recurrence_row *rows)
{
    enum { LINE = 128 };
#pragma unroll
    for (int byte = 0; byte < int(SPAN_ROWS * sizeof *rows); byte += LINE) {
        asm volatile("prefetch.global.L1 [%0];" ::"l"(reinterpret_cast<const char *>(rows) + byte));
    }
}
#else
#define GROUP_INLINE static inline __attribute__((always_inline))
// NOLINTBEGIN(bugprone-macro-parentheses): these declare the names that they are given
#define EACH_LANE(lane) _Pragma("omp simd") for (int lane = 0; lane < GROUP; lane++)
#define EACH_ROW(i) _Pragma("GCC unroll 1") for (int i = 0; i < SPAN_ROWS; i++)
// NOLINTEND(bugprone-macro-parentheses)
/* Enough independent recurrences to cover the latency of a row. */
enum { GROUP = 32, LEVEL_STRIDE = GROUP };

/* The build forbids the compiler to fuse. */
GROUP_INLINE double rounded_product(double a, double b)
{
    return a * b;
}

GROUP_INLINE void prefetch_span(const recurrence_row *rows)
{
    (void)rows;
}
#endif

/* Each lane's x, as a base on the diagonal's grid and an offset of a few ε. */
typedef struct {
    double base[GROUP], offset[GROUP];
} shifts;

/* Entry i + 1 is z at row i of the span, over 2^exponent. So entry 0 is at the row before. */
typedef struct {
    double high[SPAN_ROWS + 2][GROUP], low[SPAN_ROWS + 2][GROUP];
    int64_t exponent[GROUP];
} solution;

GROUP_INLINE void solution_begin(solution *z)
{
    EACH_LANE(lane)
    {
        z->high[0][lane] = z->low[0][lane] = z->low[1][lane] = 0;
        z->high[1][lane] = 1;
        z->exponent[lane] = 0;
    }
}

/* The high parts' products and their difference are exact. The rest is rounded at ε² of the terms,
 * which is as if the row's entries had been changed by that much. */
GROUP_INLINE void solve_row(solution *z, int i, int lane, recurrence_row row, const shifts *x)
{
    const double gap = row.d_high - x->base[lane];
    const double a_high = rounded_product(gap, row.factor);
    const double a_low =
        fma(row.d_low - x->offset[lane], row.factor, fma(gap, row.factor, -a_high));

    const double latest = z->high[i + 1][lane];
    const double previous = z->high[i][lane];
    const double near = rounded_product(a_high, latest);
    const double far = rounded_product(row.ratio_high, previous);
    const double near_low =
        fma(a_high, z->low[i + 1][lane], fma(a_low, latest, fma(a_high, latest, -near)));
    const double far_low = fma(row.ratio_high, z->low[i][lane],
                               fma(row.ratio_low, previous, fma(row.ratio_high, previous, -far)));

    const double sum = near - far;
    const double taken = near - sum;
    const double lost = (near - (sum + taken)) + (taken - far);
    const double rest = lost + (near_low - far_low);
    const double high = sum + rest;
    z->high[i + 2][lane] = high;
    z->low[i + 2][lane] = rest - (high - sum);
}

GROUP_INLINE void solve_span(solution *z, const recurrence_row *rows, const shifts *x)
{
    prefetch_span(rows + 2 * SPAN_ROWS);
    EACH_ROW(i)
    {
        const recurrence_row row = rows[i];
        EACH_LANE(lane)
        {
            solve_row(z, i, lane, row, x);
        }
    }
}

/* Zero if it would be subnormal. */
SHARED_INLINE double power_of_two(int64_t exponent)
{
    const int64_t field = smaller(larger(exponent + DOUBLE_BIAS, 0), 2 * DOUBLE_BIAS);
    return from_bits((uint64_t)field << DOUBLE_FRACTION_BITS);
}

/* Moves the last two entries to the front, with the larger brought to between 1 and 2. */
GROUP_INLINE void next_span(solution *z)
{
    EACH_LANE(lane)
    {
        const int64_t exponent = larger(exponent_field(z->high[SPAN_ROWS][lane]),
                                        exponent_field(z->high[SPAN_ROWS + 1][lane])) -
                                 DOUBLE_BIAS;
        const double scale = from_bits((uint64_t)(DOUBLE_BIAS - exponent) << DOUBLE_FRACTION_BITS);
        z->high[0][lane] = z->high[SPAN_ROWS][lane] * scale;
        z->low[0][lane] = z->low[SPAN_ROWS][lane] * scale;
        z->high[1][lane] = z->high[SPAN_ROWS + 1][lane] * scale;
        z->low[1][lane] = z->low[SPAN_ROWS + 1][lane] * scale;
        z->exponent[lane] += exponent;
    }
}
