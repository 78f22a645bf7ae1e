/* Products on the binary tensor cores of Ampere and later; cuda_tensor.cuh has the idea and the
 * operands.
 *
 * A block computes one tile, eight warps of 32 × 128 sums each, from a ring of stages filled by
 * cp.async. A dot product does not care about the order of k, so a thread takes 16 consecutive
 * bytes of a row as its part of two instructions. That needs neither ldmatrix nor a swizzle.
 */
#include "field/cuda.h"
#include "field/cuda_tensor.cuh"

#include <cuda_pipeline_primitives.h>

enum {
    THREADS = 256,
    WARP_ROWS = 32,
    WARP_COLUMNS = 128,
    STAGES = 4, /* 96 KB, which every such GPU has */
    STAGE_VECTORS = 4,
    STAGE_BYTES = 16 * STAGE_VECTORS,
};
static_assert(THREADS / WARP * WARP_ROWS * WARP_COLUMNS == TILE_ROWS * TILE_COLUMNS);

struct stage {
    uint4 a[TILE_ROWS][STAGE_VECTORS];
    uint4 b[TILE_COLUMNS][STAGE_VECTORS];
};

/* Copies the first `bytes` of 16, and fills the rest with zeros. */
static __device__ __forceinline__ void copy_vector(uint4 *to, const void *from, int bytes)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(
                     uint32_t(__cvta_generic_to_shared(to))),
                 "l"(from), "r"(bytes)
                 : "memory");
}

/* `left` is how many bytes there are from byte x to the end of the segment. */
template <int ROWS>
static __device__ __forceinline__ void load_rows(uint4 (&to)[ROWS][STAGE_VECTORS], matrix m,
                                                 int first_row, int x, int left)
{
    const int vector = threadIdx.x % STAGE_VECTORS;
    const int bytes = max(0, min(16, left - 16 * vector));
#pragma unroll
    for (int i = 0; i < ROWS; i += THREADS / STAGE_VECTORS) {
        const int row = i + threadIdx.x / STAGE_VECTORS;
        const uint8_t *start = matrix_row(m, min(first_row + row, int(m.rows) - 1));
        copy_vector(&to[row][vector], start + (bytes ? x + 16 * vector : 0), bytes);
    }
}

/* Where the next stage comes from. */
struct cursor {
    int segment, offset;
};

template <int BITS>
static __device__ __forceinline__ void load_next(stage &s, cursor &next, const tensor_job &job,
                                                 tile_origin tile)
{
    const int length = job.steps * (STEP_BITS / 8);
    if (next.segment < segments_for(BITS)) {
        const int x = next.segment * job.segment_bytes + next.offset;
        load_rows(s.a, job.a, tile.row, x, int((job.a.width + 7) >> 3) - x);
        load_rows(s.b, job.b, tile.column, x, length - next.offset);
        next.offset += STAGE_BYTES;
        next = next.offset < length ? next : cursor{next.segment + 1, 0};
    }
    __pipeline_commit();
}

static __device__ __forceinline__ void multiply_stage(uint32_t (&sums)[2][64], const stage &s,
                                                      int first_row, int first_packed_row)
{
    const int line = threadIdx.x % WARP / 4;
    const int vector = threadIdx.x % 4;
    uint4 a[WARP_ROWS / 8];
#pragma unroll
    for (int i = 0; i < WARP_ROWS / 8; i++) {
        a[i] = s.a[first_row + 8 * i + line][vector];
    }
#pragma unroll
    for (int j = 0; j < WARP_COLUMNS / 8; j++) {
        const uint4 b = s.b[first_packed_row + 8 * j + line][vector];
#pragma unroll
        for (int i = 0; i < 2; i++) {
            const uint4 upper = a[2 * i];
            const uint4 lower = a[2 * i + 1];
            mma_popcount(&sums[i][4 * j], {upper.x, upper.y}, {lower.x, lower.y}, {b.x, b.y});
            mma_popcount(&sums[i][4 * j], {upper.z, upper.w}, {lower.z, lower.w}, {b.z, b.w});
        }
    }
}

template <int BITS>
static __global__ void __launch_bounds__(THREADS, 1)
    multiply_tile(const __grid_constant__ tensor_job job, tile_grid grid)
{
    extern __shared__ stage stages[];
    const tile_origin tile = locate_tile(grid, TILE_ROWS, blockIdx.x);
    const int lane = threadIdx.x % WARP;
    const int first_row = threadIdx.x / WARP / 2 * WARP_ROWS;
    const int half = threadIdx.x / WARP % 2;
    await_previous_kernel();

    cursor next = {};
    for (int i = 0; i < STAGES - 1; i++) {
        load_next<BITS>(stages[i], next, job, tile);
    }
    tile_share<BITS> share = {};
    unsigned turn = 0;
#pragma unroll 1
    for (int segment = 0; segment < segments_for(BITS); segment++) {
        uint32_t sums[2][64] = {};
#pragma unroll 1
        for (int step = 0; step < job.steps; step += 8 * STAGE_BYTES / STEP_BITS, turn++) {
            __pipeline_wait_prior(STAGES - 2);
            __syncthreads();
            load_next<BITS>(stages[(turn + STAGES - 1) % STAGES], next, job, tile);
            multiply_stage(sums, stages[turn % STAGES], first_row, half * WARP_COLUMNS);
        }
#pragma unroll
        for (int run = 0; run < RUNS; run++) {
            add_segment(share, job, segment, run, pack_parities(sums[run / 2], run % 2));
        }
    }
    store_share<1>(share, job, tile.row + first_row + lane / 4,
                   tile.column + lane % 4 * 64 + half * 32);
}

void cuda_multiply_mma(assay_context *context, const field *f, const product *job)
{
    tensor_job packed;
    if (tensor_prepare(&packed, context, f, job)) {
        const tile_grid grid = tiles_of(packed, TILE_ROWS);
        launch(context, packed.entry_bits == 1 ? multiply_tile<1> : multiply_tile<8>,
               {dim3(grid.down * grid.across), dim3(THREADS), STAGES * sizeof(stage)}, packed,
               grid);
    }
}
