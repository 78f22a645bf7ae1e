/* Transposing bits on the GPU. */
#pragma once

#include "core/launch.cuh"
#include "field/cuda_bits.cuh"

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
        bits = select_bits(kept, bits, moved);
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

/* -1 for a row of zeros. */
static __device__ __forceinline__ int source_row(const mapped_rows &m, int64_t row)
{
    return row >= m.count ? -1 : m.rows ? m.rows[row] : int(row);
}

/* Whether this word of every row is one plain access. */
static __device__ __forceinline__ bool is_whole_word(matrix m, int64_t word)
{
    return 64 * (word + 1) <= m.width && has_aligned_rows(m, 8);
}

/* Reads the two aligned words from the one that holds the first byte. */
static __device__ __forceinline__ uint64_t unaligned_word(const uint8_t *bytes)
{
    const unsigned skew = uintptr_t(bytes) % 8;
    const uint64_t *pair = reinterpret_cast<const uint64_t *>(bytes - skew);
    return pair[0] >> 8 * skew | pair[1] << 1 << (63 - 8 * skew);
}

/* One word from each of several rows, `apart` from each other, with all the loads in flight at
 * once. */
template <int COUNT>
static __device__ __forceinline__ void load_down(uint64_t (&words)[COUNT], const mapped_rows &m,
                                                 int64_t first, int apart, int64_t word)
{
    int rows[COUNT];
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
        rows[i] = source_row(m, first + i * apart);
    }
    if (is_whole_word(m.from, word)) {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            words[i] = rows[i] < 0
                           ? 0
                           : reinterpret_cast<const uint64_t *>(matrix_row(m.from, rows[i]))[word];
        }
    } else if (64 * (word + 2) <= m.from.width) {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            words[i] = rows[i] < 0 ? 0 : unaligned_word(matrix_row(m.from, rows[i]) + 8 * word);
        }
    } else {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            words[i] = load_word(m.from, rows[i], word);
        }
    }
}

enum { SQUARE_BITS = 256 };

/* Squares come four across, so that both reads and writes fill whole cache lines at about the
 * same time. */
enum { SQUARES_ACROSS = 4 };

static inline launch_shape shape_for_squares(matrix to)
{
    const int64_t down = round_up(divide_up(to.rows, SQUARE_BITS), SQUARES_ACROSS);
    return {dim3(down * divide_up(to.width, SQUARE_BITS)), dim3(SQUARE_BITS)};
}

/* A block transposes one square. Its column j becomes row `row_for(j)` of its square in `to`. */
template <class RowFor>
static __device__ __forceinline__ void transpose_square(matrix to, const mapped_rows &from,
                                                        RowFor row_for)
{
    constexpr int WORDS = SQUARE_BITS / 64;
    __shared__ uint32_t before[SQUARE_BITS][2 * WORDS + 1];
    __shared__ uint32_t after[SQUARE_BITS][2 * WORDS + 1];
    const unsigned across = uint64_t(to.width + SQUARE_BITS - 1) / SQUARE_BITS;
    const unsigned group = blockIdx.x / SQUARES_ACROSS;
    const int64_t square_row = group / across * SQUARES_ACROSS + blockIdx.x % SQUARES_ACROSS;
    const int64_t square_column = group % across;
    const int row = threadIdx.x / WORDS;
    const int word = threadIdx.x % WORDS;
    if (square_row * SQUARE_BITS >= to.rows) {
        return;
    }

    uint64_t loaded[WORDS];
    load_down(loaded, from, square_column * SQUARE_BITS + row, 64, square_row * WORDS + word);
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
