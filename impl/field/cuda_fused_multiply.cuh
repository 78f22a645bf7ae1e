/* Multiplies the packed chunks of a fused product, and adds the parities to C's staged tile. */
#pragma once

#include "core/hopper.cuh"
#include "field/cuda_fused_load.cuh"

#include <type_traits>

static_assert(int(SLAB_ROW_BYTES) == SWIZZLE_BYTES);

/* Multiplies the shares of X and Y that begin at these columns, issuing BATCH steps at a time. */
template <int BATCH, int COUNT>
static __device__ __forceinline__ void
sum_by_wgmma([[maybe_unused]] uint32_t (&sums)[COUNT], [[maybe_unused]] packed_operand x,
             [[maybe_unused]] unsigned x_column, [[maybe_unused]] packed_operand y,
             [[maybe_unused]] unsigned y_column, [[maybe_unused]] int steps)
{
#if __CUDA_ARCH__ == 900
    /* Descriptors count in vectors. */
    constexpr unsigned STEP = STEP_BITS / 8 / VECTOR_BYTES;
    unsigned a = (shared_address(x.data) + x_column) / VECTOR_BYTES;
    unsigned b = (shared_address(y.data) + y_column) / VECTOR_BYTES;
    const auto issue_batch = [&](bool first) {
        wgmma_begin();
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            wgmma_popcount(sums, descriptor_at(a + i * STEP), descriptor_at(b + i * STEP),
                           !first || i > 0);
        }
        wgmma_commit();
        a += BATCH == SLAB_STEPS ? x.slab_bytes / VECTOR_BYTES : STEP;
        b += BATCH == SLAB_STEPS ? y.slab_bytes / VECTOR_BYTES : STEP;
    };
    /* Inside the loop, the first batch would make the old sums look needed. */
    issue_batch(true);
#pragma unroll 1
    for (int step = BATCH; step < steps; step += BATCH) {
        issue_batch(false);
    }
    wgmma_finish(sums);
#endif
}

/* The same sums in the same registers, a warp at a time. */
template <int COUNT>
static __device__ __forceinline__ void sum_by_mma(uint32_t (&sums)[COUNT], packed_operand x,
                                                  unsigned x_column, packed_operand y,
                                                  unsigned y_column, int steps)
{
    const unsigned row = threadIdx.x % WARP / 4;
    const unsigned eights = threadIdx.x % WARPGROUP / WARP * 2;
#pragma unroll
    for (int i = 0; i < COUNT; i++) {
        sums[i] = 0;
    }
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        const unsigned a = x_column + x.column(0, step * STEP_WORDS + threadIdx.x % 4);
        const unsigned b = y_column + y.column(0, step * STEP_WORDS + threadIdx.x % 4);
        const uint4 rows = {x.at(a, row, eights), x.at(a, row, eights + 1),
                            x.at(a + VECTOR_BYTES, row, eights),
                            x.at(a + VECTOR_BYTES, row, eights + 1)};
#pragma unroll
        for (int j = 0; j < COUNT / 4; j++) {
            mma_popcount(sums + 4 * j, rows, {y.at(b, row, j), y.at(b + VECTOR_BYTES, row, j)});
        }
    }
}

/* A thread has a few bytes of each of two rows. It stages them a row at a time, a byte at a time if
 * rows are staged without gaps, or in pairs from both rows if C is transposed. */
enum staging_order { BY_ROWS, BY_BYTES, BY_PAIRS };

template <staging_order ORDER, int COUNT>
static __device__ __forceinline__ void
stage_parities(uint8_t *to, unsigned pitch, const uint32_t (&sums)[COUNT], int bytes_left, bool add)
{
    constexpr int ROW_BYTES = COUNT / 16, BYTES = 2 * ROW_BYTES, WORD_BYTES = BYTES < 4 ? BYTES : 4;
    constexpr int PIECE_BYTES = ORDER == BY_ROWS ? ROW_BYTES : ORDER == BY_PAIRS ? 2 : 1;
    using piece = std::conditional_t<PIECE_BYTES == 4, uint32_t,
                                     std::conditional_t<PIECE_BYTES == 2, uint16_t, uint8_t>>;
    const auto row_of = [](int i) { return ORDER == BY_PAIRS ? i % 2 : i / ROW_BYTES; };
    const auto byte_of = [](int i) { return ORDER == BY_PAIRS ? i / 2 : i % ROW_BYTES; };
#pragma unroll
    for (int first = 0; first < BYTES; first += WORD_BYTES) {
        const uint32_t word = pack_bytes<WORD_BYTES>([&](int byte, int bit) {
            return sums[sum_index(row_of(first + byte), byte_of(first + byte), bit)];
        });
#pragma unroll
        for (int i = first; i < first + WORD_BYTES; i += PIECE_BYTES) {
            piece &staged = *reinterpret_cast<piece *>(
                to + (ORDER == BY_PAIRS ? byte_of(i) * pitch : row_of(i) * pitch + byte_of(i)));
            if (ORDER != BY_BYTES || byte_of(i) < bytes_left) {
                staged = piece(word >> 8 * (i - first) ^ (add ? staged : 0));
            }
        }
    }
}

/* What one chunk of one tile has. */
struct chunk_extent {
    int rows;  /* of X */
    int bytes; /* of C, from Y */
    int steps;
    bool add; /* it is not the first */
};

/* How a chunk's steps are issued. */
enum issue { BY_MMA, ONE_STEP, BY_STEPS, BY_SLABS };

template <issue ISSUE, int COUNT>
static __device__ __forceinline__ void sum_shares(uint32_t (&sums)[COUNT], packed_operand x,
                                                  unsigned x_column, packed_operand y,
                                                  unsigned y_column, int steps, bool has_rows)
{
    if constexpr (ISSUE != BY_MMA) {
        sum_by_wgmma<ISSUE == BY_SLABS ? SLAB_STEPS : 1>(sums, x, x_column, y, y_column,
                                                         ISSUE == ONE_STEP ? 1 : steps);
    } else if (has_rows) {
        sum_by_mma(sums, x, x_column, y, y_column, steps);
    }
}

/* The block's warpgroups take turns at the shares of X, or of Y if those divide better.
 *
 * A product of one step does little but pack parities, so the loop's own instructions count. A slab
 * then holds a run of shares, over which the loop is unrolled: those of Y, or of X if Y has one. */
template <int Y_SHARE, issue ISSUE, staging_order ORDER>
static __device__ __forceinline__ void multiply_shares(uint8_t *shared, const fused_plan &plan,
                                                       chunk_extent chunk)
{
    constexpr int WARPS = WARPGROUP / WARP, SHARE_BYTES = Y_SHARE / 8;
    constexpr bool ONE_Y = Y_SHARE < MAX_Y_SHARE;
    constexpr int RUN = ISSUE == ONE_STEP ? SLAB_STEPS : 1;
    constexpr int X_RUN = ONE_Y ? RUN : 1, Y_RUN = ONE_Y ? 1 : RUN;
    const packed_operand x(shared, plan, plan.x);
    const packed_operand y(shared, plan, plan.y);
    const int warp = own_warp();
    const int warpgroups = blockDim.x / WARPGROUP;
    const int x_shares = unsigned(chunk.rows + X_SHARE - 1) / X_SHARE;
    const int y_shares = ONE_Y ? 1 : unsigned(chunk.bytes + SHARE_BYTES - 1) / SHARE_BYTES;
    const bool sharing_x =
        ONE_Y || (x_shares & (warpgroups - 1)) == 0 || y_shares < Y_RUN * x_shares;

    const int row_apart = ORDER == BY_PAIRS ? 1 : plan.c_pitch;
    const int byte_apart = ORDER == BY_PAIRS ? plan.c_pitch : 1;
    const int own_byte = threadIdx.x % 4 * (SHARE_BYTES / 4);
    uint8_t *staged =
        shared + plan.c_offset + threadIdx.x % WARP / 4 * 2 * row_apart + own_byte * byte_apart;
#pragma unroll 1
    for (int x_first = sharing_x ? warp / WARPS * X_RUN : 0; x_first < x_shares;
         x_first += sharing_x ? warpgroups * X_RUN : X_RUN) {
        const unsigned x_column = x.run_column<X_RUN>(x_first);
#pragma unroll 1
        for (int y_first = sharing_x ? 0 : warp / WARPS * Y_RUN; y_first < y_shares;
             y_first += sharing_x ? Y_RUN : warpgroups * Y_RUN) {
            const unsigned y_column = y.run_column<Y_RUN>(y_first);
#pragma unroll
            for (int i = 0; i < RUN; i++) {
                if (i > 0 && (ONE_Y ? x_first + i >= x_shares : y_first + i >= y_shares)) {
                    break;
                }
                const int row = (x_first + i % X_RUN) * X_SHARE + warp % WARPS * 16;
                const int byte = (y_first + i % Y_RUN) * SHARE_BYTES;
                uint32_t sums[Y_SHARE / 2];
                sum_shares<ISSUE>(sums, x, x_column + i % X_RUN * STEP_BITS / 8, y,
                                  y_column + i % Y_RUN * STEP_BITS / 8, chunk.steps,
                                  row < chunk.rows);
                if (row < chunk.rows) {
                    stage_parities<ORDER>(staged + row * row_apart + byte * byte_apart,
                                          plan.c_pitch, sums, chunk.bytes - own_byte - byte,
                                          ISSUE != ONE_STEP && chunk.add);
                }
            }
        }
    }
}

template <int BITS, int Y_SHARE, issue ISSUE>
static __device__ __forceinline__ void multiply_in_order(uint8_t *shared, const fused_plan &plan,
                                                         chunk_extent chunk)
{
    if (BITS == 8 && plan.c_transposed) {
        multiply_shares<Y_SHARE, ISSUE, BY_PAIRS>(shared, plan, chunk);
    } else if (BITS == 8 && (plan.c_pitch % 4 || plan.c_pitch < plan.y.tile)) {
        multiply_shares<Y_SHARE, ISSUE, BY_BYTES>(shared, plan, chunk);
    } else {
        multiply_shares<Y_SHARE, ISSUE, BY_ROWS>(shared, plan, chunk);
    }
}

template <int BITS, int Y_SHARE, bool WGMMA>
static __device__ __forceinline__ void multiply_chunk(uint8_t *shared, const fused_plan &plan,
                                                      chunk_extent chunk)
{
    if constexpr (!WGMMA) {
        multiply_in_order<BITS, Y_SHARE, BY_MMA>(shared, plan, chunk);
    } else if (plan.steps == 1) {
        multiply_in_order<BITS, Y_SHARE, ONE_STEP>(shared, plan, chunk);
    } else if (chunk.steps < SLAB_STEPS) {
        multiply_in_order<BITS, Y_SHARE, BY_STEPS>(shared, plan, chunk);
    } else {
        multiply_in_order<BITS, Y_SHARE, BY_SLABS>(shared, plan, chunk);
    }
}
