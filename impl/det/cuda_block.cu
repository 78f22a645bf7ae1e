/* Determinants up to 512 square, a block to each, by Gauss-Huard elimination on the tensor cores.
 *
 * The matrix is read a panel of 8 columns at a time. Earlier panels are remembered only as weights,
 * and one product with those brings a new panel up to date. The pivots and the work are those of
 * LU, but there are never more than n²/4 weights. So several matrices fit on a multiprocessor, and
 * hide each other's searches for pivots.
 *
 * A thread has a row while a panel is factored, and its warp has the same rows in the products.
 * Floats are widened: Hopper's tensor cores are as fast at doubles as its lanes are at floats.
 * Weights that do not fit in shared memory lie in the workspace.
 */
#include "det/cuda_block.cuh"
#include "det/cuda_loader.cuh"
#include "det/cuda_weights.cuh"
#include "det/methods.h"

#include <type_traits>

/* The weights follow this in shared memory, if they fit. */
template <int WARPS>
struct shared_storage {
    tile panel[WARPS * WARP_TILES];
    factoring<WARPS> factors;
    index_table<WARPS> tile_indices;
    scales<WARPS> scale;
    moves<WARPS> moved;
};

template <int WARPS, class Weights>
static __device__ __forceinline__ void factor_panel(shared_storage<WARPS> &storage, Weights &weight,
                                                    int panel, int n)
{
    const int warps = panel / WARP_TILES + 1;
    const unsigned from = threadIdx.x;
    if (weight.warp >= warps) {
        storage.moved.destinations[from] = slot_of(from);
        storage.factors.join_barriers(warps);
        return;
    }
    panel_row row;
#pragma unroll
    for (int i = 0; i < PAIRS_A_ROW; i++) {
        row.pairs[i] = pair_at(storage.panel, slot_of(from), i);
    }
    const uint32_t label = storage.scale.labels[from];
    __syncwarp();
    /* A lone warp gets code of its own. */
    const unsigned to = warps == 1 ? storage.factors.factor(row, panel, n, 0, 1)
                                   : storage.factors.factor(row, panel, n, weight.warp, warps);
    storage.scale.labels[to] = label;
    storage.moved.destinations[from] = slot_of(to);
    if (to / SIDE == panel) {
        storage.moved.sources[to % SIDE] = slot_of(from);
    } else if (to / SIDE < panel) {
#pragma unroll
        for (int i = 0; i < PAIRS_A_ROW; i++) {
            weight.pair(slot_of(to), panel, i) = Weights::narrowed(row.pairs[i], Weights::BIAS);
        }
    }
}

/* Each turn factors a panel while the next is on its way. The first has nothing to factor. */
template <class Real, int WARPS, class Weights>
static __device__ __forceinline__ void
eliminate(shared_storage<WARPS> &storage, const panel_loader<Real, WARPS> &input, Weights &weight)
{
    storage.moved.destinations[threadIdx.x] = slot_of(threadIdx.x);
#pragma unroll 1
    for (int panel = weight.panels;; panel--) {
        const bool first = panel == weight.panels;
        const auto next = input.fetch(max(panel - 1, 0));
        if (!first) {
            factor_panel(storage, weight, panel, input.n);
        }
        __syncthreads();
        if (panel == 0) {
            return;
        }
        input.store_scaled(storage.panel, next, panel - 1, storage.moved.destinations);
        if (!first) {
            weight.swap(panel, storage.moved);
        }
        __syncthreads();
        if (!first && tile_of(weight.warp, WARP_TILES / 2) < panel) {
            weight.template update_and_apply<WARP_TILES>(panel, storage.panel);
        } else if (!first && tile_of(weight.warp, 0) < panel) {
            weight.template update_and_apply<WARP_TILES / 2>(panel, storage.panel);
        }
    }
}

/* Every thread gets the product of the pivots, with what scaling took out. */
template <int WARPS>
static __device__ __forceinline__ attempt multiply_pivots(const shared_storage<WARPS> &storage,
                                                          int n)
{
    pivot_product<double> part;
    ROLLED
    for (int k = threadIdx.x % WARP; k < n; k += WARP) {
        part.include(storage.factors.pivots[k]);
        part.exponent += storage.scale.row_exponents[k] + storage.scale.col_exponents[k];
    }
    return product_over_warp(part);
}

/* Large matrices of floats keep their weights as floats, so that twice as many fit on the chip. */
template <class Real, int WARPS, bool ON_CHIP>
using weights_for =
    weights<WARPS, std::conditional_t<format<Real>::DOUBLE || WARPS <= 6, double2, float2>,
            ON_CHIP>;

/* Two warps' weights leave room for more blocks than the compiler's registers would. Unless the
 * weights are all ON_CHIP, `in_global` has room for every block's. */
template <class Real, int WARPS, bool ON_CHIP>
static __global__ void __maxnreg__(WARPS > 2 ? 128 : 96)
    det_blocks(const det_job job, int64_t first, void *in_global, int shared_tiles)
{
    using Weights = weights_for<Real, WARPS, ON_CHIP>;
    using kept_tile = typename Weights::kept_tile;
    /* The entries are doubles, but the rounding errors are those of the weights. */
    constexpr assay_real ROUNDING = Weights::NARROW ? ASSAY_F32 : ASSAY_F64;
    constexpr int RAISED =
        top_exponent(COLUMNS_FIRST, ASSAY_F64) - top_exponent(COLUMNS_FIRST, ROUNDING);
    extern __shared__ __align__(sizeof(double2)) uint8_t shared[];
    auto &storage = *reinterpret_cast<shared_storage<WARPS> *>(shared);
    const int64_t index = first + blockIdx.x;
    const int n = job.a.n;
    const folding folded(n);
    Weights weight = {reinterpret_cast<kept_tile *>(&storage + 1),
                      static_cast<kept_tile *>(in_global) +
                          blockIdx.x * folded.height * folded.width,
                      shared_tiles,
                      storage.tile_indices,
                      folded.panels,
                      own_warp()};
    panel_loader<Real, WARPS> input = {storage.scale, matrix_at<Real>(job.a, index),
                                       uint32_t(job.a.row_stride * sizeof(Real)), n, weight.warp};
    weight.lay_out(folded);
    await_previous_kernel();
    input.scale_rows();
    const bool uneven_rows = has_uneven_rows(storage.scale.row_exponents, n);
    for (int last_least_pivot = 0;; input.equilibrate()) {
        eliminate(storage, input, weight);
        const auto [det, least_pivot] = multiply_pivots(storage, n);
        const bool is_best = is_best_attempt(input.how, ROUNDING, det.mantissa,
                                             least_pivot - RAISED, last_least_pivot - RAISED);
        if (threadIdx.x == 0 && is_best) {
            det_store(&job, format<Real>::TYPE, index, det);
        }
        last_least_pivot = least_pivot;
        if (least_pivot >= least_trusted_exponent(input.how, ASSAY_F64, uneven_rows)) {
            return;
        }
    }
}

template <class Real, int WARPS, bool ON_CHIP = true>
static bool try_shape(assay_context *context, const det_job *job)
{
    static_assert(WARPS * WARP <= MAX_ROWS);
    const assay_matrices &a = job->a;
    const folding folded(a.n);
    constexpr int64_t TILE_BYTES = sizeof(typename weights_for<Real, WARPS, ON_CHIP>::kept_tile);
    constexpr int64_t STORAGE_BYTES = sizeof(shared_storage<WARPS>);
    const int64_t tiles = folded.height * folded.width;
    const int64_t shared_tiles =
        smaller(tiles, (context->gpu.shared_bytes - STORAGE_BYTES) / TILE_BYTES);
    if (a.n > WARPS * WARP || shared_tiles < (ON_CHIP ? tiles : 0)) {
        return false;
    }
    launch_blocks(context, det_blocks<Real, WARPS, ON_CHIP>, job,
                  STORAGE_BYTES + shared_tiles * TILE_BYTES, ON_CHIP ? 0 : tiles * TILE_BYTES,
                  int(shared_tiles));
    return true;
}

template <class Real>
static bool try_shapes(assay_context *context, const det_job *job)
{
    return try_shape<Real, 2>(context, job) || try_shape<Real, 4>(context, job) ||
           try_shape<Real, 6>(context, job) || try_shape<Real, 10>(context, job) ||
           try_shape<Real, 16, false>(context, job);
}

bool det_in_blocks(assay_context *context, const det_job *job)
{
    if (job->a.row_stride * real_bytes(job->a.type) > UINT32_MAX) {
        return false;
    }
    return (job->a.type == ASSAY_F64 ? try_shapes<double> : try_shapes<float>)(context, job);
}
