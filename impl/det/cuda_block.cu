/* Determinants up to 512 square, a block to each, by Gauss-Huard elimination on the tensor cores.
 *
 * The matrix is read a panel of 8 columns at a time. Earlier panels are remembered only as weights,
 * and one product with those brings a new panel up to date. The pivots and the work are those of
 * LU, but there are never more than n²/4 weights. So several matrices fit on a multiprocessor, and
 * hide each other's searches for pivots.
 *
 * A thread has a row while a panel is factored, and its warp has the same rows in the products.
 * Floats are widened: Hopper's tensor cores are as fast at doubles as its lanes are at floats.
 */
#include "det/cuda_feed.cuh"
#include "det/cuda_weights.cuh"
#include "det/methods.h"

/* The weights follow this in shared memory, if they fit. */
template <int WARPS>
struct board {
    patch panel[WARPS * WARP_PATCHES];
    factoring<WARPS> factors;
    typename weights<WARPS>::directory homes;
    scales<WARPS> scale;
    moves<WARPS> moved;
    int last_least_pivot;
};

template <int WARPS>
static __device__ __forceinline__ void factor_panel(board<WARPS> &b, weights<WARPS> &kept,
                                                    int panel, int n)
{
    const int warps = panel / WARP_PATCHES + 1;
    const unsigned from = threadIdx.x;
    if (kept.warp >= warps) {
        b.moved.destinations[from] = slot_of(from);
        b.factors.stand_by(warps);
        return;
    }
    panel_row row;
#pragma unroll
    for (int i = 0; i < PAIRS_A_ROW; i++) {
        row.pairs[i] = pair_at(b.panel, slot_of(from), i);
    }
    const uint32_t label = b.scale.labels[from];
    __syncwarp();
    /* A lone warp gets code of its own. */
    const unsigned to = warps == 1 ? b.factors.factor(row, panel, n, 0, 1)
                                   : b.factors.factor(row, panel, n, kept.warp, warps);
    b.scale.labels[to] = label;
    b.moved.destinations[from] = slot_of(to);
    if (to / SIDE == panel) {
        b.moved.sources[to % SIDE] = slot_of(from);
    } else if (to / SIDE < panel) {
#pragma unroll
        for (int i = 0; i < PAIRS_A_ROW; i++) {
            kept.pair(slot_of(to), panel, i) = row.pairs[i];
        }
    }
}

/* Each turn factors a panel while the next is on its way. The first has nothing to factor. */
template <class Real, int WARPS>
static __device__ __forceinline__ void eliminate(board<WARPS> &b, const feed<Real, WARPS> &input,
                                                 weights<WARPS> &kept)
{
    b.moved.destinations[threadIdx.x] = slot_of(threadIdx.x);
#pragma unroll 1
    for (int panel = kept.panels;; panel--) {
        const bool first = panel == kept.panels;
        const auto next = input.fetch(max(panel - 1, 0));
        if (!first) {
            factor_panel(b, kept, panel, input.n);
        }
        __syncthreads();
        if (panel == 0) {
            return;
        }
        input.deliver(b.panel, next, panel - 1, b.moved.destinations);
        if (!first) {
            kept.swap(panel, b.moved);
        }
        __syncthreads();
        if (!first && patch_of(kept.warp, WARP_PATCHES / 2) < panel) {
            kept.template update_and_apply<WARP_PATCHES>(panel, b.panel);
        } else if (!first && patch_of(kept.warp, 0) < panel) {
            kept.template update_and_apply<WARP_PATCHES / 2>(panel, b.panel);
        }
    }
}

struct attempt {
    wide_real det;
    int least_pivot; /* its exponent */
};

/* Every thread gets the product of the pivots, with what scaling took out. */
template <int WARPS>
static __device__ __forceinline__ attempt multiply_pivots(const board<WARPS> &b, int n)
{
    pivot_product<double> part;
    ROLLED
    for (int k = threadIdx.x % WARP; k < n; k += WARP) {
        part.include(b.factors.pivots[k]);
        part.exponent += b.scale.row_exponents[k] + b.scale.col_exponents[k];
    }
    wide_real det = {part.mantissa(), __reduce_add_sync(ALL_LANES, part.exponent)};
    for (int distance = 1; distance < WARP; distance *= 2) {
        det.mantissa *= __shfl_xor_sync(ALL_LANES, det.mantissa, distance);
    }
    return {det, __reduce_min_sync(ALL_LANES, part.least_exponent())};
}

/* Two warps' weights leave room for more blocks than the compiler's registers would. `room` is for
 * the weights of every block, unless they are ON_CHIP. */
template <class Real, int WARPS, bool ON_CHIP>
static __global__ void __maxnreg__(WARPS > 2 ? 128 : 96)
    det_blocks(const det_job job, int64_t first, patch *room)
{
    extern __shared__ __align__(sizeof(double2)) uint8_t shared[];
    auto &b = *reinterpret_cast<board<WARPS> *>(shared);
    const int64_t index = first + blockIdx.x;
    const int n = job.a.n;
    const folding folded(n);
    weights<WARPS> kept = {ON_CHIP ? reinterpret_cast<patch *>(&b + 1)
                                   : room + blockIdx.x * folded.height * folded.width,
                           b.homes, folded.panels, own_warp()};
    feed<Real, WARPS> input = {b.scale, matrix_at<Real>(job.a, index),
                               uint32_t(job.a.row_stride * sizeof(Real)), n, kept.warp};
    kept.lay_out(folded);
    await_previous_kernel();
    input.scale_rows();
    const bool uneven_rows = input.has_uneven_rows();
    for (;; input.equilibrate()) {
        eliminate(b, input, kept);
        const auto [det, least_pivot] = multiply_pivots(b, n);
        if (threadIdx.x == 0) {
            if (input.how != COLUMNS_FIRST ||
                (columns_first_wins(ASSAY_F64, least_pivot, b.last_least_pivot) &&
                 !isnan(det.mantissa))) {
                det_store(&job, format<Real>::TYPE, index, det);
            }
            b.last_least_pivot = least_pivot;
        }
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
    const int64_t weight_bytes = folded.height * folded.width * sizeof(patch);
    const int64_t bytes = sizeof(board<WARPS>) + (ON_CHIP ? weight_bytes : 0);
    if (a.n > WARPS * WARP || bytes > context->gpu.shared_bytes) {
        return false;
    }
    const int64_t at_once = smaller(a.batch, ON_CHIP ? INT32_MAX : context->gpu.multiprocessors);
    void *room = ON_CHIP ? nullptr : workspace_take(context, ON_DEVICE, at_once * weight_bytes);
    for (int64_t first = 0; first < a.batch; first += at_once) {
        launch(
            context, det_blocks<Real, WARPS, ON_CHIP>,
            varying_shape(context, smaller(at_once, a.batch - first), round_up(a.n, WARP), bytes),
            *job, first, static_cast<patch *>(room));
    }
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
