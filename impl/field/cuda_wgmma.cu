/* Products on Hopper's binary tensor cores; cuda_tensor.cuh has the idea and the operands.
 *
 * Blocks are persistent. In each, one thread feeds a ring of stages through the copy engine, while
 * two warpgroups each accumulate 64 × 256 sums and then pack their parities. Blocks pair up in
 * clusters that work on tiles one above the other, so each loads half of B's tile for both.
 */
#include "core/hopper.cuh"
#include "field/cuda.h"
#include "field/cuda_tensor.cuh"

#include <cudaTypedefs.h>

enum {
    CLUSTER = 2,
    CONSUMERS = 2,
    CONSUMER_ROWS = TILE_ROWS / CONSUMERS,
    THREADS = (CONSUMERS + 1) * WARPGROUP,
    PRODUCER_REGISTERS = 40,
    CONSUMER_REGISTERS = 232,
    STAGES = 4,
    STEP_BYTES = STEP_BITS / 8,
    STAGE_STEPS = SWIZZLE_BYTES / STEP_BYTES,
};

struct stage {
    uint8_t a[TILE_ROWS][SWIZZLE_BYTES];
    uint8_t b[TILE_COLUMNS][SWIZZLE_BYTES];
};
static_assert(CONSUMER_ROWS == 64 && sizeof(stage) % SWIZZLE_ALIGNMENT == 0);

struct ring {
    stage stages[STAGES];
    uint64_t full[STAGES], empty[STAGES];
};

struct operand_maps {
    CUtensorMap a, b;
};

template <int BITS>
static __device__ __forceinline__ void produce(ring &r, const operand_maps &maps,
                                               const tensor_job &job, tile_grid grid)
{
    constexpr int B_SHARE = TILE_COLUMNS / CLUSTER;
    const int rank = blockIdx.x % CLUSTER;
    unsigned turn = 0;
    for (unsigned index = blockIdx.x / CLUSTER; index < grid.down * grid.across;
         index += gridDim.x / CLUSTER) {
        const tile_origin tile = locate_tile(grid, CLUSTER * TILE_ROWS, index);
        for (int segment = 0; segment < segments_for(BITS); segment++) {
            for (int step = 0; step < job.steps; step += STAGE_STEPS, turn++) {
                const int x = segment * job.segment_bytes + step * STEP_BYTES;
                stage &s = r.stages[turn % STAGES];
                uint64_t *full = &r.full[turn % STAGES];
                barrier_wait(&r.empty[turn % STAGES], (turn / STAGES + 1) % 2);
                barrier_arrive_expecting(full, sizeof s);
                tile_load(s.a, &maps.a, x, tile.row + rank * TILE_ROWS, full);
                tile_broadcast(s.b[rank * B_SHARE], &maps.b, x, tile.column + rank * B_SHARE, full,
                               CLUSTER);
            }
        }
    }
}

/* Each warp tells every block that writes into the stage. */
static __device__ __forceinline__ void release_stage(ring &r, unsigned turn)
{
    __syncwarp();
    if (threadIdx.x % WARP < CLUSTER) {
        barrier_arrive_in(&r.empty[turn % STAGES], threadIdx.x % WARP);
    }
    __syncwarp();
}

/* The last stage's products are still running on return. */
static __device__ __forceinline__ void multiply_segment(uint32_t (&sums)[128], ring &r,
                                                        unsigned &turn, int consumer, int steps)
{
    for (int step = 0; step < steps; step += STAGE_STEPS, turn++) {
        const stage &s = r.stages[turn % STAGES];
        const uint64_t a = operand_descriptor(s.a[consumer * CONSUMER_ROWS]);
        const uint64_t b = operand_descriptor(s.b);
        barrier_wait(&r.full[turn % STAGES], turn / STAGES % 2);
        if (step + STAGE_STEPS <= steps) {
            wgmma_begin();
#pragma unroll
            for (int i = 0; i < STAGE_STEPS; i++) {
                wgmma_popcount(sums, a + i * STEP_BYTES / 16, b + i * STEP_BYTES / 16,
                               step + i > 0);
            }
            wgmma_commit();
        } else {
#pragma unroll 1
            for (int i = 0; step + i < steps; i++) {
                wgmma_begin();
                wgmma_popcount(sums, a + i * STEP_BYTES / 16, b + i * STEP_BYTES / 16,
                               step + i > 0);
                wgmma_commit();
            }
        }
        wgmma_wait<1>();
        if (step > 0) {
            release_stage(r, turn - 1);
        }
    }
}

template <int BITS>
static __device__ __forceinline__ void consume(ring &r, const tensor_job &job, tile_grid grid,
                                               int consumer)
{
    const int lane = threadIdx.x % WARP;
    const int row = blockIdx.x % CLUSTER * TILE_ROWS + threadIdx.x / WARP * 16 + lane / 4;
    uint32_t sums[128] = {};
    unsigned turn = 0;
    const unsigned clusters = gridDim.x / CLUSTER;
    const unsigned tiles = grid.down * grid.across;
    tile_origin upcoming = {};
    for (unsigned index = blockIdx.x / CLUSTER, done = 0; index < tiles;
         index += clusters, done++) {
        /* Divisions would hold up every tile, so each lane locates one of the next 32. */
        if (done % WARP == 0) {
            upcoming =
                locate_tile(grid, CLUSTER * TILE_ROWS, min(index + lane * clusters, tiles - 1));
        }
        const tile_origin tile = {__shfl_sync(ALL_LANES, upcoming.row, done % WARP),
                                  __shfl_sync(ALL_LANES, upcoming.column, done % WARP)};
        tile_share<BITS> share = {};
#pragma unroll 1
        for (int segment = 0; segment < segments_for(BITS); segment++) {
            multiply_segment(sums, r, turn, consumer, job.steps);
            wgmma_finish(sums);
            release_stage(r, turn - 1);
#pragma unroll
            for (int run = 0; run < RUNS; run++) {
                add_segment(share, job, segment, run, pack_parities(sums + run % 2 * 64, run / 2));
            }
        }
        store_share<2>(share, job, tile.row + row, tile.column + lane % 4 * 64);
    }
}

template <int BITS>
static __global__ void __cluster_dims__(CLUSTER) __launch_bounds__(THREADS, 1)
    multiply_tiles(const __grid_constant__ operand_maps maps,
                   const __grid_constant__ tensor_job job, tile_grid grid)
{
    extern __shared__ __align__(SWIZZLE_ALIGNMENT) uint8_t shared[];
    ring &r = *static_cast<ring *>(shared_pointer_kept(shared));
    /* The shuffle tells the compiler that a warp agrees on this. */
    const int role = __shfl_sync(ALL_LANES, threadIdx.x / WARPGROUP, 0);
    if (threadIdx.x == 0) {
        tensor_map_prefetch(&maps.a);
        tensor_map_prefetch(&maps.b);
        for (int i = 0; i < STAGES; i++) {
            barrier_init(&r.full[i], 1);
            barrier_init(&r.empty[i], CLUSTER * CONSUMERS * WARPGROUP / WARP);
        }
        barrier_publish_inits();
    }
    cluster_sync();
    await_previous_kernel();
    if (role < CONSUMERS) {
        registers_grow<CONSUMER_REGISTERS>();
        consume<BITS>(r, job, grid, role);
    } else {
        registers_shrink<PRODUCER_REGISTERS>();
        if (threadIdx.x % WARPGROUP == 0) {
            produce<BITS>(r, maps, job, grid);
        }
    }
    /* A block must outlive its partner's last arrival at its barriers. */
    __syncwarp();
    cluster_sync();
}

static bool describe_operand(CUtensorMap *map, assay_context *context, matrix m, unsigned tile_rows)
{
    void *&encoder = context->gpu.encode_tensor_map;
    if (!encoder &&
        !cuda_check(context, cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encoder,
                                                              12000, cudaEnableDefault))) {
        return false;
    }
    const cuuint64_t size[] = {cuuint64_t(divide_up(m.width, 8)), cuuint64_t(m.rows)};
    const cuuint64_t stride[] = {cuuint64_t(m.stride)};
    const cuuint32_t box[] = {SWIZZLE_BYTES, tile_rows};
    const cuuint32_t every_byte[] = {1, 1};
    const CUresult result = reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(encoder)(
        map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 2, m.data, size, stride, box, every_byte,
        CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
        CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return result == CUDA_SUCCESS ||
           context_fail(context, ASSAY_DEVICE_ERROR, "CUDA: cuTensorMapEncodeTiled gave error %d",
                        result);
}

void cuda_multiply_wgmma(assay_context *context, const field *f, const product *job)
{
    tensor_job packed;
    operand_maps maps;
    if (tensor_prepare(&packed, context, f, job) &&
        describe_operand(&maps.a, context, packed.a, TILE_ROWS) &&
        describe_operand(&maps.b, context, packed.b, TILE_COLUMNS / CLUSTER)) {
        const tile_grid grid = tiles_of(packed, CLUSTER * TILE_ROWS);
        const int64_t clusters =
            smaller(int64_t(grid.down) * grid.across, context->gpu.multiprocessors / CLUSTER);
        launch(context, packed.entry_bits == 1 ? multiply_tiles<1> : multiply_tiles<8>,
               {dim3(clusters * CLUSTER), dim3(THREADS), sizeof(ring)}, maps, packed, grid);
    }
}
