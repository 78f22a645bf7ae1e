/* Products on the binary tensor cores of Ampere and later; cuda_tensor.cuh has the idea and the
 * operands.
 *
 * A block computes one tile, eight warps of 32 × 128 sums each, from a ring of stages filled by
 * cp.async. The vectors of a row are swizzled, so that ldmatrix meets no bank conflicts.
 */
#include "field/cuda_products.cuh"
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

/* Where vector `index` of a row lies. Two rows fill the banks once. */
static __device__ __forceinline__ int swizzled(int row, int index)
{
    return index ^ row / 2 % STAGE_VECTORS;
}

/* Each eight lanes name the rows of one 8 × 16-byte block, and every lane gets four bytes
 * of each. */
static __device__ __forceinline__ uint4 load_fragments(const uint4 (*rows)[STAGE_VECTORS], int row,
                                                       int index)
{
    uint4 parts;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(parts.x), "=r"(parts.y), "=r"(parts.z), "=r"(parts.w)
                 : "r"(uint32_t(__cvta_generic_to_shared(&rows[row][swizzled(row, index)])))
                 : "memory");
    return parts;
}

/* Copies the first `bytes` of 16, and fills the rest with zeros. */
static __device__ __forceinline__ void copy_vector(uint4 *to, const void *from, int bytes)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(
                     uint32_t(__cvta_generic_to_shared(to))),
                 "l"(from), "r"(bytes)
                 : "memory");
}

/* A thread copies the same vector of every ROWS_AT_ONCE-th row. */
enum { ROWS_AT_ONCE = THREADS / STAGE_VECTORS };

template <int ROWS>
struct row_sources {
    const uint8_t *starts[ROWS / ROWS_AT_ONCE];
};

/* Rows past the last repeat it, and their sums are never stored. */
template <int ROWS>
static __device__ __forceinline__ row_sources<ROWS> find_rows(matrix m, int first_row)
{
    row_sources<ROWS> found;
#pragma unroll
    for (int i = 0; i < ROWS / ROWS_AT_ONCE; i++) {
        const int row = first_row + i * ROWS_AT_ONCE + threadIdx.x / STAGE_VECTORS;
        found.starts[i] = matrix_row(m, min(row, int(m.rows) - 1));
    }
    return found;
}

/* `left` is how many bytes there are from byte x on. */
template <int ROWS>
static __device__ __forceinline__ void load_rows(uint4 (&to)[ROWS][STAGE_VECTORS],
                                                 const row_sources<ROWS> &from, int x, int left)
{
    const int vector = threadIdx.x % STAGE_VECTORS;
    const int bytes = max(0, min(16, left - 16 * vector));
    const unsigned offset = bytes ? x + 16 * vector : 0;
#pragma unroll
    for (int i = 0; i < ROWS / ROWS_AT_ONCE; i++) {
        copy_vector(&to[i * ROWS_AT_ONCE + threadIdx.x / STAGE_VECTORS]
                       [swizzled(threadIdx.x / STAGE_VECTORS, vector)],
                    from.starts[i] + offset, bytes);
    }
}

/* Where the next stage comes from. */
struct tile_loader {
    row_sources<TILE_ROWS> a;
    row_sources<TILE_COLUMNS> b;
    int segment, offset;
};

template <int BITS>
static __device__ __forceinline__ void load_next(stage &s, tile_loader &next, const tensor_job &job)
{
    const int length = job.steps * (STEP_BITS / 8);
    const bool more = next.segment < segments_for(BITS);
    const int x = next.segment * job.segment_bytes + next.offset;
    load_rows(s.a, next.a, x, more ? int((job.a.width + 7) >> 3) - x : 0);
    load_rows(s.b, next.b, x, more ? length - next.offset : 0);
    __pipeline_commit();
    const bool last = next.offset + STAGE_BYTES >= length;
    next.offset = last ? 0 : next.offset + STAGE_BYTES;
    next.segment += last && more;
}

static __device__ __forceinline__ void multiply_stage(uint32_t (&sums)[2][64], const stage &s,
                                                      int first_row, int first_packed_row)
{
    const unsigned lane = threadIdx.x % WARP;
    uint4 a[2][2]; /* by 16 rows, and by step */
#pragma unroll
    for (int i = 0; i < 4; i++) {
        a[i % 2][i / 2] =
            load_fragments(s.a + first_row + i % 2 * 16, lane % 16, i / 2 * 2 + lane / 16);
    }
    /* B is loaded a batch ahead, and a batch puts distance between the two steps of each sum. */
    constexpr int BATCH = 4, BATCHES = WARP_COLUMNS / 8 / BATCH;
    uint4 b[BATCHES][BATCH];
#pragma unroll
    for (int batch = -1; batch < BATCHES; batch++) {
#pragma unroll
        for (int j = 0; j < BATCH && batch + 1 < BATCHES; j++) {
            b[batch + 1][j] = load_fragments(s.b + first_packed_row + 8 * (BATCH * (batch + 1) + j),
                                             lane % 8, lane / 8);
        }
#pragma unroll
        for (int i = 0; i < 4 * BATCH && batch >= 0; i++) {
            const int step = i / (2 * BATCH), j = i / 2 % BATCH;
            const uint4 both = b[batch][j];
            mma_popcount(&sums[i % 2][4 * (BATCH * batch + j)], a[i % 2][step],
                         step ? uint2{both.z, both.w} : uint2{both.x, both.y});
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

    tile_loader next = {find_rows<TILE_ROWS>(job.a, tile.row),
                        find_rows<TILE_COLUMNS>(job.b, tile.column)};
    for (int i = 0; i < STAGES - 1; i++) {
        load_next<BITS>(stages[i], next, job);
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
            multiply_stage(sums, stages[turn % STAGES], first_row, half * WARP_COLUMNS);
            load_next<BITS>(stages[(turn + STAGES - 1) % STAGES], next, job);
        }
#pragma unroll
        for (int run = 0; run < RUNS; run++) {
            add_segment(share, job, segment, run, pack_parities(sums[run / 2], run % 2));
        }
    }
    __pipeline_wait_prior(0);
    store_share<1>(share, job, tile.row + first_row + lane / 4,
                   tile.column + lane % 4 * 64 + half * 32);
}

void multiply_packed_mma(assay_context *context, const field *f, const product *job,
                         const packed_plan &plan)
{
    tensor_job packed;
    if (tensor_prepare(&packed, context, f, job, plan)) {
        const tile_grid grid = tiles_of(packed, TILE_ROWS);
        launch(context, packed.entry_bits == 1 ? multiply_tile<1> : multiply_tile<8>,
               {dim3(grid.down * grid.across), dim3(THREADS), STAGES * sizeof(stage)}, packed,
               grid);
    }
}
