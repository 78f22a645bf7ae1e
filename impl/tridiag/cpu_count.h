/* Sturm counts at a vector's worth of shifts, in plain C for the compiler to vectorise. */
#pragma once

#include "core/cpu.h"
#include "tridiag/search.h"

/* Enough independent recurrences to cover the latency of the widest vectors. */
enum { LANES = 32 };

/* A fall is a step from a positive minor to a negative one. Two are never adjacent, so three minors
 * have at most one, and two rows share an addition. With ^, GCC makes this one vpternlog. */
ALWAYS_INLINE uint64_t falls_among(double first, double second, double third)
{
    return ((~bits_of(first) & bits_of(second)) ^ (~bits_of(second) & bits_of(third))) >> 63;
}

/* The minors start positive, and rise again after each fall unless they end negative. */
ALWAYS_INLINE int64_t sign_changes(uint64_t falls, double last_minor)
{
    return (int64_t)(2 * falls - (bits_of(last_minor) >> 63));
}

/* The rows, at least one, may be a block of a larger matrix. Padding before them makes up whole
 * chunks. */
ALWAYS_INLINE void count_by_minors(sample *samples, const packed_row *rows, int64_t row_count)
{
    double x[LANES];
    double latest[LANES];
    double previous[LANES] = {0};
    uint64_t falls[LANES] = {0};
    int64_t taken_out[LANES] = {0};
    for (int lane = 0; lane < LANES; lane++) {
        x[lane] = samples[lane].x;
        latest[lane] = FIRST_MINOR;
    }
    const int64_t padding = round_up(row_count, RESCALE_ROWS) - row_count;
    packed_row head[RESCALE_ROWS];
    for (int i = 0; i < RESCALE_ROWS; i++) {
        head[i] = i < padding ? PADDING_ROW : rows[i - padding];
    }
    head[padding].e = 0;
    for (int64_t first = -padding; first < row_count; first += RESCALE_ROWS) {
        const packed_row *chunk = first > 0 ? rows + first : head;
        double squares[RESCALE_ROWS];
        for (int i = 0; i < RESCALE_ROWS; i++) {
            squares[i] = raised_square(chunk[i].e);
        }
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            UNROLL
            for (int i = 0; i < RESCALE_ROWS; i++) {
                const double next =
                    (chunk[i].d - x[lane]) * latest[lane] - squares[i] * previous[lane];
                falls[lane] += i % 2 ? falls_among(previous[lane], latest[lane], next) : 0;
                previous[lane] = latest[lane];
                latest[lane] = next;
            }
            taken_out[lane] += rescale(&latest[lane], &previous[lane]);
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        samples[lane].count = sign_changes(falls[lane], latest[lane]);
        samples[lane].magnitude = log_magnitude(latest[lane], taken_out[lane]);
    }
}

ALWAYS_INLINE void count_by_pivots(sample *samples, const packed_row *rows, int64_t row_count,
                                   double tie)
{
    double x[LANES];
    double pivots[LANES];
    uint64_t negatives[LANES] = {0};
    for (int lane = 0; lane < LANES; lane++) {
        x[lane] = samples[lane].x;
        pivots[lane] = 1;
    }
    for (int64_t i = 0; i < row_count; i++) {
        const packed_row row = rows[i];
        for (int lane = 0; lane < LANES; lane++) {
            pivots[lane] = next_pivot(pivots[lane], row, x[lane], tie);
            negatives[lane] += bits_of(pivots[lane]) >> 63;
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        samples[lane].count = (int64_t)negatives[lane];
        samples[lane].magnitude = NAN;
    }
}
