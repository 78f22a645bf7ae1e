/* Fused products, for shapes too thin to pay for packing an operand in global memory.
 * cuda_fused.cuh has the layout.
 *
 * A block packs a chunk, starts copying the next, and multiplies, while the multiprocessor's other
 * block fills the gaps. Sums become parities after each chunk, so the size of a tile is bound by
 * shared memory and not by registers. A packed chunk stays for as long as the block needs it.
 */
#include "field/cuda_fused_multiply.cuh"
#include "field/cuda_store.cuh"

#include <cuda_pipeline_primitives.h>

struct position {
    int x_tile, y_tile, chunk;
};

static __device__ __forceinline__ position next_position(const fused_plan &plan, position now)
{
    if (now.chunk + int(gridDim.z) < plan.chunks) {
        return {now.x_tile, now.y_tile, now.chunk + int(gridDim.z)};
    }
    if (now.x_tile + int(gridDim.y) < plan.x.tiles) {
        return {now.x_tile + int(gridDim.y), now.y_tile, int(blockIdx.z)};
    }
    return {int(blockIdx.y), now.y_tile + int(gridDim.x), int(blockIdx.z)};
}

template <int BITS>
static __device__ __forceinline__ void store_tile(uint8_t *shared, const fused_plan &plan,
                                                  position now)
{
    const bool transposed = BITS == 8 && plan.c_transposed;
    const unsigned x = unsigned(now.x_tile) * plan.x.tile;
    const unsigned y = unsigned(now.y_tile) * plan.y.tile;
    const unsigned row = transposed ? y : x;
    const unsigned column = transposed ? x : y;
    const int rows = min(int(plan.c.rows - row), transposed ? plan.y.tile : plan.x.tile);
    const int columns =
        min(int(uint64_t(plan.c.width) / BITS - column), transposed ? plan.x.tile : plan.y.tile);
    store_block<BITS>(matrix_row(plan.c, row) + column / (8 / BITS), plan.c.stride,
                      {shared + plan.c_offset, plan.c_pitch, rows, BITS * columns}, plan.add);
}

template <int BITS, int Y_SHARE, bool WGMMA>
static __global__ void __launch_bounds__(MAX_FUSED_THREADS, 1)
    multiply_in_chunks(const __grid_constant__ fused_plan plan,
                       const __grid_constant__ field_summary f)
{
    extern __shared__ __align__(SWIZZLE_ALIGNMENT) uint8_t memory[];
    uint8_t *shared = static_cast<uint8_t *>(shared_pointer_kept(memory));
    position now = {-1, -1, -1};
    position next = {int(blockIdx.y), int(blockIdx.x), int(blockIdx.z)};
    raw_block x = {};
    raw_block y = {};
    await_previous_kernel();
    /* At the top of the loop, `now` is packed and `next` has not been asked for. */
    for (;;) {
        const bool more = next.y_tile < plan.y.tiles;
        const bool x_changes = more && (next.chunk != now.chunk || next.x_tile != now.x_tile);
        const bool y_changes = more && (next.chunk != now.chunk || next.y_tile != now.y_tile);
        const chunk_extent chunk = {x.count, (BITS * y.count + 7) >> 3, int(steps_for(x.depth)),
                                    now.chunk != int(blockIdx.z)};
        if (x_changes) {
            x = start_copy<BITS>(shared, plan, plan.x, next.x_tile, next.chunk);
        }
        if (y_changes) {
            y = start_copy<BITS>(shared, plan, plan.y, next.y_tile, next.chunk);
        }
        __pipeline_commit();

        multiply_chunk<BITS, Y_SHARE, WGMMA>(shared, plan, chunk);
        if (now.chunk >= 0 && next.chunk == int(blockIdx.z)) {
            __syncthreads();
            store_tile<BITS>(shared, plan, now);
        }
        if (!more) {
            return;
        }

        __pipeline_wait_prior(0);
        __syncthreads();
        if (x_changes) {
            pack_x<BITS>(shared, plan, x);
        }
        if (y_changes) {
            pack_y<BITS, Y_SHARE, BITS == 1>({shared, plan, plan.y}, {shared, plan.y}, plan.y, y,
                                             f);
        }
        publish_to_wgmma();
        __syncthreads();
        now = next;
        next = next_position(plan, now);
    }
}

template <int BITS, bool WGMMA>
static auto kernel_for(int y_share)
{
    return y_share == 32   ? multiply_in_chunks<BITS, 32, WGMMA>
           : y_share == 64 ? multiply_in_chunks<BITS, 64, WGMMA>
                           : multiply_in_chunks<BITS, 128, WGMMA>;
}

void multiply_fused(assay_context *context, const field *f, fused_plan plan, bool wgmma)
{
    const auto choose = f->bits == 1 ? wgmma ? kernel_for<1, true> : kernel_for<1, false>
                        : wgmma ? kernel_for<8, true>
                                     : kernel_for<8, false>;
    const product given = {.c = plan.c, .add = plan.add};
    const product taken = plan.grid.z > 1 ? begin_shared_sums(context, f, given) : given;
    plan.c = taken.c;
    plan.add = taken.add;
    if (plan.grid.z > 1 && !plan.c_transposed) {
        plan.y.tile = int(round_up(plan.y.tile, 64 / f->bits));
    }
    launch(context, choose(plan.y_share),
           varying_shape(context, plan.grid, dim3(plan.threads), plan.shared_bytes), plan,
           f->summary);
    deliver_sums(context, f, given, taken.c);
}
