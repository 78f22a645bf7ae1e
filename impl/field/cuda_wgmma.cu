/* Products on Hopper's binary tensor cores; cuda_tensor.cuh has the idea and the operands.
 *
 * Blocks are persistent. In each, one thread feeds a ring of stages through TMA, while
 * two warpgroups each accumulate 64 × 256 sums and then pack their parities. Blocks pair up in
 * clusters that work on tiles one above the other, so each loads half of B's tile for both.
 *
 * When the 24 segments of a GF(256) product are short, packing takes as long as multiplying. A
 * warpgroup then packs one half of its sums while the tensor cores work on the other. SHORT_STEPS
 * is the length of such segments, and otherwise 0.
 */
#include "core/hopper.cuh"
#include "field/cuda_products.cuh"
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

static unsigned slices_of(const tensor_job &job)
{
    return unsigned(divide_up(job.steps, job.slice_steps));
}

/* The steps of each segment that a block takes. */
struct k_slice {
    int first_byte, steps;
};

static __device__ __forceinline__ k_slice own_slice(const tensor_job &job)
{
    const int first = blockIdx.y * job.slice_steps;
    return {first * (STEP_BITS / 8), min(job.slice_steps, job.steps - first)};
}

/* Segments lie end to end, so a stage may hold several. */
CONSTANT_INLINE int segments_a_stage(int short_steps)
{
    return short_steps ? STAGE_STEPS / short_steps : 1;
}

template <int BITS, int SHORT_STEPS>
static __device__ __forceinline__ void produce(ring &r, const operand_maps &maps,
                                               const tensor_job &job, tile_grid grid)
{
    constexpr int B_SHARE = TILE_COLUMNS / CLUSTER;
    const int rank = blockIdx.x % CLUSTER;
    const k_slice slice = own_slice(job);
    unsigned turn = 0;
    for (unsigned index = blockIdx.x / CLUSTER; index < grid.down * grid.across;
         index += gridDim.x / CLUSTER) {
        const tile_origin tile = locate_tile(grid, CLUSTER * TILE_ROWS, index);
        for (int segment = 0; segment < segments_for(BITS);
             segment += segments_a_stage(SHORT_STEPS)) {
            for (int step = 0; step < slice.steps; step += STAGE_STEPS, turn++) {
                const int x = segment * job.segment_bytes + slice.first_byte + step * STEP_BYTES;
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
static __device__ __forceinline__ void
multiply_long_segments(tile_share<BITS> &share, uint32_t (&sums)[128], ring &r,
                       const tensor_job &job, unsigned &turn, int consumer)
{
#pragma unroll 1
    for (int segment = 0; segment < segments_for(BITS); segment++) {
        multiply_segment(sums, r, turn, consumer, own_slice(job).steps);
        wgmma_finish(sums);
        release_stage(r, turn - 1);
#pragma unroll
        for (int run = 0; run < RUNS; run++) {
            add_segment(share, job, segment, run, pack_parities(sums + run % 2 * 64, run / 2));
        }
    }
}

/* Starts a short segment's products for one half of the tile's columns. */
template <int STEPS>
static __device__ __forceinline__ void start_half(uint32_t (&sums)[64], const stage &s,
                                                  int consumer, int half, int segment_in_stage)
{
    const uint64_t a = operand_descriptor(s.a[consumer * CONSUMER_ROWS]);
    const uint64_t b = operand_descriptor(s.b[half * TILE_COLUMNS / 2]);
    wgmma_begin();
#pragma unroll
    for (int i = 0; i < STEPS; i++) {
        const int offset = (segment_in_stage * STEPS + i) * STEP_BYTES / 16;
        wgmma_popcount(sums, a + offset, b + offset, i > 0);
    }
    wgmma_commit();
}

static __device__ __forceinline__ void add_half(tile_share<8> &share, const uint32_t (&sums)[64],
                                                const tensor_job &job, int segment, int half)
{
    /* The branch, never taken, stops ptxas from moving this ahead of the products just started. */
    if (job.steps == 0) {
        return;
    }
#pragma unroll
    for (int row = 0; row < 2; row++) {
        add_segment(share, job, segment, 2 * row + half, pack_bytes<4>([&](int byte, int bit) {
                        return sums[sum_index(row, byte, bit)];
                    }));
    }
}

template <int STEPS>
static __device__ __forceinline__ void multiply_short_segments(tile_share<8> &share, ring &r,
                                                               const tensor_job &job,
                                                               unsigned &turn, int consumer)
{
    /* ptxas would wait for sums that a loop carries over, so the overlap ends after so many. */
    constexpr int OVERLAPPED = 4, SEGMENTS = segments_a_stage(STEPS);
    static_assert(PLANE_PRODUCTS % OVERLAPPED == 0 && OVERLAPPED % SEGMENTS == 0);
#pragma unroll 1
    for (int first = 0; first < PLANE_PRODUCTS; first += OVERLAPPED) {
        uint32_t left[64];
        uint32_t right[64];
#pragma unroll
        for (int i = 0; i < OVERLAPPED; i++) {
            const stage &s = r.stages[turn % STAGES];
            if (i % SEGMENTS == 0) {
                barrier_wait(&r.full[turn % STAGES], turn / STAGES % 2);
            }
            start_half<STEPS>(left, s, consumer, 0, i % SEGMENTS);
            if (i > 0) {
                add_half(share, right, job, first + i - 1, 1);
            }
            wgmma_finish(left);
            start_half<STEPS>(right, s, consumer, 1, i % SEGMENTS);
            add_half(share, left, job, first + i, 0);
            wgmma_finish(right);
            if ((i + 1) % SEGMENTS == 0) {
                release_stage(r, turn++);
            }
        }
        add_half(share, right, job, first + OVERLAPPED - 1, 1);
    }
}

template <int BITS, int SHORT_STEPS>
static __device__ __forceinline__ void consume(ring &r, const tensor_job &job, tile_grid grid,
                                               int consumer)
{
    const int lane = threadIdx.x % WARP;
    const int row = blockIdx.x % CLUSTER * TILE_ROWS + threadIdx.x / WARP * 16 + lane / 4;
    [[maybe_unused]] uint32_t sums[128] = {};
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
        if constexpr (SHORT_STEPS > 0) {
            multiply_short_segments<SHORT_STEPS>(share, r, job, turn, consumer);
        } else {
            multiply_long_segments(share, sums, r, job, turn, consumer);
        }
        store_share<2>(share, job, tile.row + row, tile.column + lane % 4 * 64);
    }
}

template <int BITS, int SHORT_STEPS = 0>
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
        consume<BITS, SHORT_STEPS>(r, job, grid, role);
    } else {
        registers_shrink<PRODUCER_REGISTERS>();
        if (threadIdx.x % WARPGROUP == 0) {
            produce<BITS, SHORT_STEPS>(r, maps, job, grid);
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

static auto kernel_for(const tensor_job &job)
{
    static constexpr decltype(&multiply_tiles<8>) by_steps[STAGE_STEPS + 1] = {
        multiply_tiles<8>, multiply_tiles<8, 1>, multiply_tiles<8, 2>, multiply_tiles<8, 3>,
        multiply_tiles<8, 4>};
    return job.entry_bits == 1 ? multiply_tiles<1>
                               : by_steps[job.steps <= STAGE_STEPS ? job.steps : 0];
}

void multiply_packed_wgmma(assay_context *context, const field *f, const product *job,
                           const packed_plan &plan)
{
    tensor_job packed;
    operand_maps maps;
    if (tensor_prepare(&packed, context, f, job, plan) &&
        describe_operand(&maps.a, context, packed.a, TILE_ROWS) &&
        describe_operand(&maps.b, context, packed.b, TILE_COLUMNS / CLUSTER)) {
        const tile_grid grid = tiles_of(packed, CLUSTER * TILE_ROWS);
        const int64_t clusters =
            smaller(int64_t(grid.down) * grid.across, context->gpu.multiprocessors / CLUSTER);
        launch(context, kernel_for(packed),
               {dim3(clusters * CLUSTER, slices_of(packed)), dim3(THREADS), sizeof(ring)}, maps,
               packed, grid);
    }
}
