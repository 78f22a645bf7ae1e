/* Transposing bits on the GPU. */
#pragma once

#include "core/launch.cuh"

/* Lane i gives row i of a 32 × 32 square of bits, and gets column i. */
static __device__ __forceinline__ uint32_t transpose_in_warp(uint32_t bits)
{
    uint32_t mask = 0xFFFF;
#pragma unroll
    for (int apart = 16; apart > 0; apart /= 2) {
        const bool upper = threadIdx.x & apart;
        const uint32_t other = __shfl_xor_sync(ALL_LANES, bits, apart);
        const uint32_t moved = __funnelshift_l(other, other, upper ? -apart : apart);
        const uint32_t kept = upper ? ~mask : mask;
        bits = (bits & kept) | (moved & ~kept);
        mask ^= mask << apart / 2;
    }
    return bits;
}

/* A matrix whose rows may be listed by a map of `count` entries, as in a gather. */
struct mapped_rows {
    matrix from;
    const int32_t *rows;
    int64_t count;
};

static __device__ __forceinline__ uint64_t load_mapped(const mapped_rows &m, int64_t row,
                                                       int64_t word)
{
    return row < m.count ? load_word(m.from, m.rows ? m.rows[row] : row, word) : 0;
}

enum { SQUARE_BITS = 256 };

/* Squares come four abreast, so that both reads and writes fill whole cache lines at about the
 * same time. */
enum { SQUARES_ABREAST = 4 };

static inline launch_shape shape_for_squares(matrix to)
{
    const int64_t down = round_up(divide_up(to.rows, SQUARE_BITS), SQUARES_ABREAST);
    return {dim3(down * divide_up(to.width, SQUARE_BITS)), dim3(SQUARE_BITS)};
}

/* A block transposes one square. Column j of what `load(row, word)` gives becomes row `row_for(j)`
 * of its square in `to`. */
template <class Load, class RowFor>
static __device__ __forceinline__ void transpose_square(matrix to, Load load, RowFor row_for)
{
    constexpr int WORDS = SQUARE_BITS / 64;
    __shared__ uint32_t before[SQUARE_BITS][2 * WORDS + 1];
    __shared__ uint32_t after[SQUARE_BITS][2 * WORDS + 1];
    const unsigned across = divide_up(to.width, SQUARE_BITS);
    const unsigned group = blockIdx.x / SQUARES_ABREAST;
    const int64_t square_row = group / across * SQUARES_ABREAST + blockIdx.x % SQUARES_ABREAST;
    const int64_t square_column = group % across;
    const int row = threadIdx.x / WORDS;
    const int word = threadIdx.x % WORDS;
    if (square_row * SQUARE_BITS >= to.rows) {
        return;
    }

    uint64_t loaded[WORDS];
#pragma unroll
    for (int i = 0; i < WORDS; i++) {
        loaded[i] = load(square_column * SQUARE_BITS + 64 * i + row, square_row * WORDS + word);
    }
#pragma unroll
    for (int i = 0; i < WORDS; i++) {
        before[64 * i + row][2 * word] = uint32_t(loaded[i]);
        before[64 * i + row][2 * word + 1] = uint32_t(loaded[i] >> 32);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 2 * WORDS; i++) {
        after[WARP * i + threadIdx.x % WARP][threadIdx.x / WARP] =
            transpose_in_warp(before[threadIdx.x][i]);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < WORDS; i++) {
        const uint32_t *halves = &after[64 * i + row][2 * word];
        put_word(to, square_row * SQUARE_BITS + row_for(64 * i + row), square_column * WORDS + word,
                 halves[0] | uint64_t(halves[1]) << 32, false);
    }
}
