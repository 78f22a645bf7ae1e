/* Gauss-Jordan elimination of a window (see window.h) in the registers of one block.
 *
 * A step has a single barrier. Before it, each warp posts its first row that could be the pivot and
 * makes an offer; after it, every thread reads the winner's row and updates its own.
 */
#pragma once

#include "field/cuda_offer.cuh"
#include "field/window.h"
#include "gf256/multiplier.cuh"

enum { WINDOW_THREADS = 320, WINDOW_WARPS = WINDOW_THREADS / WARP };

template <int BITS>
struct window {
    static constexpr int WORDS = strip_width(BITS) / 32; /* in a row */
    static constexpr int COLUMNS = strip_width(BITS) / BITS;
    static constexpr int ROWS = window_rows(BITS);
    static constexpr int LANES = WINDOW_THREADS / ROWS; /* that hold a row */
    static constexpr int HELD = WORDS / LANES;          /* words in a thread */
    static_assert(LANES * ROWS == WINDOW_THREADS && HELD % 4 == 0);

    uint4 posted[2][WINDOW_WARPS][WORDS / 4]; /* alternate steps use alternate halves */
    uint32_t offers[COLUMNS];                 /* NO_OFFER at the start */
    uint32_t live[WORDS]; /* a bit in each open column in which some row is not zero */
};

/* A thread's part of a row. */
template <int BITS>
struct held_row {
    uint32_t words[window<BITS>::HELD];
    int column; /* of its pivot, or -1 */
};

template <int BITS>
static __device__ __forceinline__ void post_row(uint4 *to, const held_row<BITS> &row)
{
#pragma unroll
    for (int i = 0; i < window<BITS>::HELD; i += 4) {
        to[i / 4] = {row.words[i], row.words[i + 1], row.words[i + 2], row.words[i + 3]};
    }
}

/* The column is bit `shift` of word WORD. */
template <int WORD>
static __device__ __forceinline__ void
eliminate_column(window<1> &w, held_row<1> &row, const multiplier_table &, int shift, int turn)
{
    const int column = 32 * WORD + shift;
    const uint32_t bit = 1U << shift;
    const bool nonzero = row.words[WORD] & bit;
    if (is_first_in_warp<1>(nonzero && row.column < 0)) {
        atomicMin(&w.offers[column], make_offer(1));
        post_row(w.posted[turn][threadIdx.x / WARP], row);
    }
    __syncthreads();
    const unsigned winner = offering_thread(w.offers[column]);
    if (winner == threadIdx.x) {
        row.column = column;
        row.words[WORD] ^= bit;
    } else if (nonzero && winner < WINDOW_THREADS) {
        const uint4 low = w.posted[turn][winner / WARP][0];
        const uint4 high = w.posted[turn][winner / WARP][1];
        const uint32_t pivot[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
        for (int i = 0; i < 8; i++) {
            row.words[i] ^= pivot[i] ^ (i == WORD ? bit : 0);
        }
    }
}

template <int WORD>
static __device__ __forceinline__ void
eliminate_column(window<8> &w, held_row<8> &row, const multiplier_table &table, int shift, int turn)
{
    constexpr int LANES = window<8>::LANES;
    constexpr int HELD = window<8>::HELD;
    const int column = 4 * WORD + shift / 8;
    const int part = threadIdx.x % LANES;
    const unsigned entry =
        __shfl_sync(ALL_LANES, row.words[WORD % HELD], WORD / HELD, LANES) >> shift & 0xFF;
    const unsigned inverse = table.inverses[entry];
    const multiplier by_entry = multiplier_of(table, entry);
    if (is_first_in_warp<LANES>(entry && row.column < 0)) {
        post_row(&w.posted[turn][threadIdx.x / WARP][part], row);
        if (part == 0) {
            atomicMin(&w.offers[column], make_offer(inverse));
        }
    }
    __syncthreads();
    const uint32_t offer = w.offers[column];
    if (offer == NO_OFFER) {
        return;
    }
    const uint4 posted = w.posted[turn][offering_thread(offer) / WARP][part];
    const uint32_t one = part == WORD / HELD ? 1U << shift : 0;
    uint32_t pivot[] = {posted.x, posted.y, posted.z, posted.w};
    pivot[WORD % HELD] ^= one;
    const unsigned p = offered_inverse(offer);
    unsigned factor = times(by_entry, {p & 7, p >> 3 & 7, p >> 6});
    if (offering_thread(offer) == threadIdx.x - part) {
        row.column = column;
        row.words[WORD % HELD] ^= one;
        factor ^= p;
    }
    const multiplier by_factor = multiplier_of(table, factor);
#pragma unroll
    for (int i = 0; i < HELD; i++) {
        row.words[i] ^= times(by_factor, selectors_of(pivot[i]));
    }
}

/* The recursion unrolls the loop over words, so that registers are indexed by constants. */
template <int BITS, int WORD = 0>
static __device__ __forceinline__ void reduce_window(window<BITS> &w, held_row<BITS> &row,
                                                     const multiplier_table &table, int turn = 0)
{
    if constexpr (WORD < window<BITS>::WORDS) {
#pragma unroll 1
        for (uint32_t live = w.live[WORD]; live; live &= live - 1, turn ^= 1) {
            eliminate_column<WORD>(w, row, table, __ffs(live) - 1, turn);
        }
        reduce_window<BITS, WORD + 1>(w, row, table, turn);
    }
}
