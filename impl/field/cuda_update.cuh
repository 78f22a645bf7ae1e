/* Adds multiples of a strip's pivot rows to other rows, on the tensor cores: X += strip · S.
 *
 * A block packs a few tiles of S in shared memory, as cuda_pack.cu does for a product. Its warps
 * then take groups of rows straight from global memory, a thread having one word of each tile of
 * two rows.
 */
#pragma once

#include "core/team.cuh"
#include "field/cuda_store.cuh"
#include "field/cuda_tensor.cuh"
#include "field/cuda_transpose.cuh"
#include "field/cuda_window.cuh"
#include "gf256/expansion.cuh"

/* The height of one tensor-core instruction. */
enum { GROUP = 16 };

/* S over GF(2), by tile and step. */
template <int BITS>
struct packed_pivots {
    static constexpr int STEPS = strip_width(BITS) / STEP_BITS;
    static constexpr int TILES = 4 / STEPS;

    uint2 rows[TILES][STEPS][TILE_COLUMNS + 1][4];

    /* Word `down` of the packed row for column `bit`. */
    __device__ uint32_t &word(int bit, int down)
    {
        uint2(&row)[4] = rows[bit / TILE_COLUMNS][down / 8][packed_row(bit % TILE_COLUMNS)];
        return reinterpret_cast<uint32_t *>(row)[down % 8];
    }
};

/* These two pack the rows that `pivot_row` gives for each column, or NULL for a free one. They end
 * with a barrier, and say whether any entry is not zero. */
template <class PivotRow>
static __device__ __forceinline__ bool pack_pivot_rows(packed_pivots<1> &packed, int tiles,
                                                       const field_summary &, PivotRow pivot_row)
{
    const int lane = threadIdx.x % WARP;
    const int down = own_warp();
    uint32_t seen = 0;
    if (down < STEP_BITS / WARP) {
        const uint4 *row = reinterpret_cast<const uint4 *>(pivot_row(WARP * down + lane));
        uint4 next[2] = {row ? row[0] : uint4{}, row ? row[1] : uint4{}};
#pragma unroll 1
        for (int tile = 0; tile < tiles; tile++) {
            uint32_t words[8] = {next[0].x, next[0].y, next[0].z, next[0].w,
                                 next[1].x, next[1].y, next[1].z, next[1].w};
            if (row && tile + 1 < tiles) {
                next[0] = row[2 * tile + 2];
                next[1] = row[2 * tile + 3];
            }
#pragma unroll
            for (int across = 0; across < 8; across++) {
                seen |= words[across];
                words[across] = transpose_in_warp(words[across]);
            }
#pragma unroll
            for (int across = 0; across < 8; across++) {
                (&packed.word(WARP * across + lane, down))[tile * sizeof packed.rows[0] / 4] =
                    words[across];
            }
        }
    }
    return __syncthreads_or(seen != 0);
}

template <class PivotRow>
static __device__ __forceinline__ bool pack_pivot_rows(packed_pivots<8> &packed, int,
                                                       const field_summary &f, PivotRow pivot_row)
{
    /* A thread takes four columns of four rows. */
    constexpr int WORDS = window<8>::WORDS;
    const int down = threadIdx.x % WORDS;
    const int across = threadIdx.x / WORDS;
    uint32_t words[4] = {};
    if (across < WORDS) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const uint32_t *row = pivot_row(4 * down + i);
            words[i] = row ? row[across] : 0;
        }
        transpose_entries(words);
#pragma unroll
        for (int column = 0; column < 4; column++) {
            uint32_t expanded[8];
            expand_entries(expanded, words[column], f);
#pragma unroll
            for (int bit = 0; bit < 8; bit++) {
                packed.word(32 * across + 8 * column + bit, down) = expanded[bit];
            }
        }
    }
    return __syncthreads_or((words[0] | words[1] | words[2] | words[3]) != 0);
}

/* A thread's words of a group's strip: word q of each step of two rows, where q is its place in its
 * quad. */
template <int BITS>
using row_pair = uint2[2][packed_pivots<BITS>::STEPS];

static __device__ __forceinline__ uint2 &own_word(matrix m, int row, int tile)
{
    return reinterpret_cast<uint2 *>(matrix_row(m, row))[4 * tile + threadIdx.x % 4];
}

static __device__ __forceinline__ int own_row(int first_row, int half)
{
    return first_row + threadIdx.x % WARP / 4 + 8 * half;
}

template <int BITS>
static __device__ __forceinline__ void load_group(row_pair<BITS> &words, matrix strip,
                                                  int first_row)
{
#pragma unroll
    for (int half = 0; half < 2; half++) {
        const int row = own_row(first_row, half);
#pragma unroll
        for (int step = 0; step < packed_pivots<BITS>::STEPS; step++) {
            words[half][step] = row < strip.rows ? own_word(strip, row, step) : uint2{};
        }
    }
}

/* One tile of the product of a group's strip and S. */
template <int BITS>
static __device__ __forceinline__ void times_pivot_rows(uint2 (&term)[2],
                                                        const row_pair<BITS> &factors,
                                                        const packed_pivots<BITS> &packed, int tile)
{
    const int lane = threadIdx.x % WARP;
    uint32_t parities[2][2] = {};
#pragma unroll
    for (int j = 0; j < TILE_COLUMNS / 8; j++) {
        uint32_t sums[4] = {};
#pragma unroll
        for (int step = 0; step < packed_pivots<BITS>::STEPS; step++) {
            const uint2 upper = factors[0][step];
            const uint2 lower = factors[1][step];
            mma_popcount(sums, {upper.x, lower.x, upper.y, lower.y},
                         packed.rows[tile][step][8 * j + lane / 4][lane % 4]);
        }
#pragma unroll
        for (int i = 0; i < 4; i++) {
            parities[i / 2][j / 16] = push_parity(parities[i / 2][j / 16], sums[i]);
        }
    }
    term[0] = {parities[0][0], parities[0][1]};
    term[1] = {parities[1][0], parities[1][1]};
}

static __device__ __forceinline__ uint2 operator^(uint2 a, uint2 b)
{
    return {a.x ^ b.x, a.y ^ b.y};
}

/* Updates the packed tiles' columns of every `parts`-th group of rows, from group `part` on. `open`
 * marks the strip's free columns. Adding is left to L2, so that a warp never waits for the old
 * value, and the rows of a sparse matrix that do not change are not touched at all. */
template <int BITS>
static __device__ __forceinline__ void
update_groups(matrix target, matrix strip, const packed_pivots<BITS> &packed, const uint32_t *open,
              unsigned part, unsigned parts)
{
    const int apart = WINDOW_WARPS * parts * GROUP;
    int first_row = (own_warp() * parts + part) * GROUP;
    row_pair<BITS> next;
    load_group<BITS>(next, strip, first_row);
    for (; first_row < strip.rows; first_row += apart) {
        row_pair<BITS> factors;
        uint32_t seen = 0;
#pragma unroll
        for (int i = 0; i < 2 * packed_pivots<BITS>::STEPS; i++) {
            const uint32_t *free_columns = open + i / 2 * 8 + threadIdx.x % 4 * 2;
            const uint2 word = factors[i % 2][i / 2] = next[i % 2][i / 2];
            seen |= (word.x & ~free_columns[0]) | (word.y & ~free_columns[1]);
        }
        load_group<BITS>(next, strip, first_row + apart);
        const int tiles = __any_sync(ALL_LANES, seen) ? int(target.width / TILE_COLUMNS) : 0;
#pragma unroll 1
        for (int tile = 0; tile < tiles; tile++) {
            uint2 term[2];
            times_pivot_rows<BITS>(term, factors, packed, tile);
#pragma unroll
            for (int half = 0; half < 2; half++) {
                if (term[half].x | term[half].y) {
                    store_word<true>(reinterpret_cast<uint8_t *>(
                                         &own_word(target, own_row(first_row, half), tile)),
                                     join_halves(term[half].x, term[half].y));
                }
            }
        }
    }
}

/* Does to the columns `left` and `right`, which are whole strips, the row operations that reduced
 * a strip. Blocks take a few tiles each. Blocks to spare share the rows, once all have read the
 * pivot rows. */
template <int BITS>
static __device__ __forceinline__ void
apply_strip(const team &blocks, packed_pivots<BITS> &packed, const field_summary &f, matrix strip,
            const int32_t *pivot_rows, const uint32_t *open, matrix left, matrix right)
{
    constexpr int PASS_BITS = packed_pivots<BITS>::TILES * TILE_COLUMNS;
    const unsigned left_passes = (left.width + PASS_BITS - 1) / PASS_BITS;
    const unsigned passes = left_passes + (right.width + PASS_BITS - 1) / PASS_BITS;
    if (passes == 0) {
        return;
    }
    const unsigned parts = max(blocks.size / passes, 1U);
    for (unsigned pass = blocks.rank / parts; pass < passes; pass += blocks.size) {
        const matrix target =
            pass < left_passes
                ? matrix_columns(left, int64_t(pass) * PASS_BITS, PASS_BITS)
                : matrix_columns(right, int64_t(pass - left_passes) * PASS_BITS, PASS_BITS);
        const bool changes =
            pack_pivot_rows(packed, int(target.width / TILE_COLUMNS), f, [&](int column) {
                const int row = pivot_rows[column];
                return row < 0 ? nullptr
                               : reinterpret_cast<const uint32_t *>(matrix_row(target, row));
            });
        if (parts > 1) {
            blocks.sync();
        }
        if (changes) {
            update_groups<BITS>(target, strip, packed, open, blocks.rank % parts, parts);
        }
        __syncthreads();
    }
    if (parts > 1 && blocks.rank >= parts * passes) {
        blocks.sync();
    }
    blocks.sync();
}
