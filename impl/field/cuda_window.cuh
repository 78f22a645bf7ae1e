/* Gauss-Jordan elimination of a window (see window.h) in one block's shared memory.
 *
 * A step for each column across the whole block would spend its time in barriers. So the window is
 * itself reduced the way a strip is, 32 bits of columns at a time: one warp eliminates that word of
 * a few rows in its registers, and then all threads apply the result to the rest by table look-up.
 */
#pragma once

#include "core/launch.cuh"
#include "field/window.h"
#include "gf256/multiplier.cuh"

enum { WINDOW_THREADS = 320, WINDOW_WARPS = WINDOW_THREADS / WARP, NIBBLES = 8 };

template <int BITS>
struct window {
    static constexpr int WORDS = strip_width(BITS) / 32; /* in a row */
    static constexpr int COLUMNS = strip_width(BITS) / BITS;
    static constexpr int WORD_COLUMNS = 32 / BITS;
    static constexpr int ROWS = window_rows(BITS);
    static constexpr int LANES = WINDOW_THREADS / ROWS; /* that share a row */
    static constexpr int VECTORS = WORDS / 4 / LANES;   /* that each of them has */
    static constexpr int CHOSEN = BITS == 1 ? 2 * WARP : WARP;
    static_assert(LANES * ROWS == WINDOW_THREADS);

    alignas(16) uint32_t rows[ROWS][WORDS + 4]; /* padded against bank conflicts */
    uint32_t open[WORDS];                       /* the columns without a pivot */
    uint32_t pivots[COLUMNS];                   /* for each column, the row found in this round */
    int columns[ROWS];                          /* for each row, the column of its pivot, or -1 */

    uint32_t chosen[CHOSEN];          /* the rows for the warp; NO_ROW between passes */
    uint32_t transform[WORD_COLUMNS]; /* the eliminated word of each new pivot row, else zero */
    /* What each value of each nibble adds: of the transform, and of the pivot rows. */
    uint32_t transform_sums[NIBBLES][16];
    uint4 row_sums[VECTORS][16][NIBBLES][LANES];
};

template <int BITS>
static __device__ __forceinline__ uint32_t column_mask(int column_in_word)
{
    return ((1U << BITS) - 1) << column_in_word * BITS;
}

/* One of the chosen rows, as a lane of the warp takes it. */
struct chosen_row {
    uint32_t number, word;
};

template <int BITS>
static __device__ __forceinline__ chosen_row take_chosen(window<BITS> &w, int slot, int word)
{
    const uint32_t number = w.chosen[slot];
    w.chosen[slot] = NO_ROW;
    return {number, number == NO_ROW ? 0 : w.rows[number][word]};
}

template <int BITS>
static __device__ __forceinline__ void record_pivot(window<BITS> &w, int word, int column,
                                                    chosen_row row)
{
    w.transform[column] = row.word;
    w.pivots[word * window<BITS>::WORD_COLUMNS + column] = row.number;
    w.columns[row.number] = word * window<BITS>::WORD_COLUMNS + column;
}

static __device__ __forceinline__ uint32_t rotated_right(uint32_t word)
{
    return __funnelshift_r(word, word, 1);
}

/* Over GF(2) a lane holds two rows, and lane j also the pivot row of column j, which it returns.
 *
 * The words are rotated so that the column is their top bit. The greatest is then a pivot, and one
 * reduction both finds it and hands it round. Its old place is cleared like any other row, and so
 * ends as the column's bit alone.
 */
static __device__ __forceinline__ uint32_t clear_columns(chosen_row (&rows)[2], uint32_t open)
{
    uint32_t own = 0;
#pragma unroll
    for (int column = 0; column < WARP; column++) {
        const uint32_t other_bits = open >> column & 1 ? INT32_MAX : 0;
        rows[0].word = rotated_right(rows[0].word);
        rows[1].word = rotated_right(rows[1].word);
        own = rotated_right(own);
        const int32_t greatest = __reduce_max_sync(ALL_LANES, max(rows[0].word, rows[1].word));
#pragma unroll
        for (chosen_row &row : rows) {
            if (int32_t(row.word) < 0) {
                row.word ^= greatest & other_bits;
            }
        }
        if (threadIdx.x == column || (int32_t(own) & greatest) < 0) {
            own ^= greatest & other_bits;
        }
    }
    return own;
}

/* Two rows that end as the same single bit were the same word, so either will do for the pivot. */
static __device__ __forceinline__ void eliminate_word(window<1> &w, int word,
                                                      const multiplier_table &)
{
    const int lane = threadIdx.x;
    const uint32_t open = w.open[word];
    chosen_row rows[2] = {take_chosen(w, lane, word), take_chosen(w, WARP + lane, word)};
    const uint32_t own =
        open == UINT32_MAX ? clear_columns(rows, UINT32_MAX) : clear_columns(rows, open);
    uint32_t *pivots = w.pivots + word * WARP;
#pragma unroll
    for (const chosen_row row : rows) {
        if (__popc(row.word) == 1 && row.word & open) {
            atomicMin(&pivots[__ffs(row.word) - 1], row.number);
        }
    }
    __syncwarp();
    const uint32_t closed = open & __ballot_sync(ALL_LANES, pivots[lane] != NO_ROW);
    w.transform[lane] = 0;
    if (closed >> lane & 1) {
        record_pivot(w, word, lane, {pivots[lane], own});
    }
    if (lane == 0) {
        w.open[word] = open & ~closed;
    }
}

/* Over GF(256) a lane holds four entries of a row. */
static __device__ __forceinline__ void eliminate_word(window<8> &w, int word,
                                                      const multiplier_table &table)
{
    const int lane = threadIdx.x;
    uint32_t open = w.open[word];
    chosen_row row = take_chosen(w, lane, word);
    int own_column = -1;
    if (lane < window<8>::WORD_COLUMNS) {
        w.transform[lane] = 0;
    }
#pragma unroll
    for (int column = 0; column < window<8>::WORD_COLUMNS; column++) {
        const unsigned entry = (row.word & open) >> 8 * column & 0xFF;
        const unsigned candidates = __ballot_sync(ALL_LANES, entry && own_column < 0);
        const int winner = 31 - __clz(candidates);
        /* Each lane prepares its row as the pivot's while the vote is counted. */
        const uint32_t scaled = times(multiplier_of(table, table.inverses[entry]),
                                      selectors_of(row.word ^ 1U << 8 * column));
        const uint32_t source = __shfl_sync(ALL_LANES, scaled, winner);
        const uint32_t term = times(multiplier_of(table, entry), selectors_of(source));
        row.word = lane == winner ? source : candidates ? row.word ^ term : row.word;
        own_column = lane == winner ? column : own_column;
        open &= candidates ? ~column_mask<8>(column) : UINT32_MAX;
    }
    __syncwarp();
    if (own_column >= 0) {
        record_pivot(w, word, own_column, row);
    }
    if (lane == 0) {
        w.open[word] = open;
    }
}

/* A thread makes the 16 sums for one nibble and one word. */
template <int BITS>
static __device__ __forceinline__ void tabulate(window<BITS> &w, int word, uint32_t closed,
                                                uint32_t reduction)
{
    using shape = window<BITS>;
    constexpr int THREAD_WORDS = 4 * shape::LANES;
    const int nibble = threadIdx.x / THREAD_WORDS % NIBBLES;
    const int vector = threadIdx.x / THREAD_WORDS / NIBBLES;
    const int across = vector * THREAD_WORDS + threadIdx.x % THREAD_WORDS;
    if (vector >= shape::VECTORS) {
        return;
    }
    const auto pivot_word = [&](int column) -> uint32_t {
        const uint32_t row = w.pivots[word * shape::WORD_COLUMNS + column];
        const uint32_t *source =
            across == word ? &w.transform[column] : &w.rows[min(row, shape::ROWS - 1)][across];
        return *source & (closed & column_mask<BITS>(column) ? UINT32_MAX : 0);
    };
    uint32_t generators[4];
    if constexpr (BITS == 1) {
#pragma unroll
        for (int bit = 0; bit < 4; bit++) {
            generators[bit] = pivot_word(4 * nibble + bit);
        }
    } else {
        uint32_t power = pivot_word(nibble / 2);
#pragma unroll
        for (int bit = 0; bit < 8; bit++) {
            generators[bit % 4] = bit < 4 || nibble % 2 ? power : generators[bit % 4];
            power = (power & 0x7F7F7F7F) << 1 ^ (power >> 7 & 0x01010101) * reduction;
        }
    }
    uint32_t *to = across == word
                       ? w.transform_sums[nibble]
                       : &w.row_sums[vector][0][nibble][0].x + threadIdx.x % THREAD_WORDS;
    const int apart = across == word ? 1 : NIBBLES * THREAD_WORDS;
    const uint32_t low[4] = {0, generators[0], generators[1], generators[0] ^ generators[1]};
    const uint32_t high[4] = {0, generators[2], generators[3], generators[2] ^ generators[3]};
#pragma unroll
    for (int value = 0; value < 16; value++) {
        to[value * apart] = low[value % 4] ^ high[value / 4];
    }
}

/* Neighbouring rows begin at different nibbles, and so never meet in a bank. */
template <int BITS>
static __device__ __forceinline__ void add_pivot_rows(window<BITS> &w, int row, int part,
                                                      uint32_t factors)
{
    uint4 *own = reinterpret_cast<uint4 *>(w.rows[row]) + part;
    const uint32_t rotated = __funnelshift_r(factors, factors, 4 * row);
#pragma unroll
    for (int vector = 0; vector < window<BITS>::VECTORS; vector++) {
        uint4 sum = own[vector];
#pragma unroll
        for (unsigned i = 0; i < NIBBLES; i++) {
            const uint4 term = w.row_sums[vector][rotated >> 4 * i & 15][(row + i) % NIBBLES][part];
            sum = {sum.x ^ term.x, sum.y ^ term.y, sum.z ^ term.z, sum.w ^ term.w};
        }
        own[vector] = sum;
    }
}

/* Before the call, `chosen` is empty, and a barrier has followed the loading of the window.
 *
 * At the top of the loop, every column before `word` has a pivot or is zero in all rows not
 * `taken`, and a row is `taken` once it holds a pivot. A pass finds at least one more pivot, or
 * moves on. */
template <int BITS>
static __device__ __forceinline__ void reduce_window(window<BITS> &w, const multiplier_table &table,
                                                     uint32_t reduction)
{
    using shape = window<BITS>;
    const int row = threadIdx.x / shape::LANES;
    const int part = threadIdx.x % shape::LANES;
    bool taken = false;
    for (int word = 0; word < shape::WORDS;) {
        const uint32_t own = w.rows[row][word];
        const uint32_t was_open = w.open[word];
        const bool is_candidate = !taken && part == 0 && own & was_open;
        if (is_candidate) {
            atomicMin(&w.chosen[row % shape::CHOSEN], row);
        }
        if (!__syncthreads_or(is_candidate)) {
            word++;
            continue;
        }
        if (threadIdx.x < WARP) {
            eliminate_word(w, word, table);
        }
        __syncthreads();
        const uint32_t still_open = w.open[word];
        const int column = w.columns[row];
        tabulate(w, word, was_open ^ still_open, reduction);
        __syncthreads();

        uint32_t factors = own;
#pragma unroll
        for (int nibble = 0; nibble < NIBBLES; nibble++) {
            factors ^= w.transform_sums[nibble][own >> 4 * nibble & 15];
        }
        if (column >= 0 && !taken) {
            factors = w.transform[column % shape::WORD_COLUMNS];
            taken = true;
        }
        /* The eliminated word gets stale sums added here, and then its true value. */
        add_pivot_rows(w, row, part, factors);
        if (part == word / 4 % shape::LANES) {
            w.rows[row][word] = factors;
        }
        __syncwarp();
        word += still_open == 0;
    }
    __syncthreads();
}
