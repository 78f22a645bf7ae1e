/* Small determinants, each in the registers of a group of lanes.
 *
 * The input is read once and nothing is written back, so memory sets the pace while a matrix fits
 * in one lane. Beyond that, shuffles and the selects before them do: an entry of the pivot row
 * takes one shuffle whatever the group's size, so groups are small, and a warp's matrices share
 * each. Warps work on their own, and hide each other's waits for memory.
 */
#include "det/cuda_group.cuh"
#include "det/cuda_staging.cuh"
#include "det/methods.h"

enum {
    WARPS = 4,
    THREADS = WARPS * WARP,
    /* With less a warp, too few bytes are in flight to keep the memory busy. */
    MIN_TILE_BYTES = 4096,
};

template <class RealType, int LANE_COUNT, int COL_COUNT>
struct shape {
    using Real = RealType;
    using rows = lane_rows<Real, LANE_COUNT, COL_COUNT>;
    static constexpr int LANES = LANE_COUNT, SLOTS = rows::SLOTS, COLS = COL_COUNT;
    static constexpr int GROUPS = WARP / LANES;
    static constexpr int MATRICES =
        GROUPS * ((MIN_TILE_BYTES - 1) / (GROUPS * COLS * COLS * sizeof(Real)) + 1);

    /* A lone lane's size is a constant. */
    static __host__ __device__ constexpr tile_layout<Real> layout(int64_t n)
    {
        return {LANES == 1 ? COLS : int(n), LANES == 1};
    }

    /* A warp's tile, and after it the lines' exponents in later attempts. */
    static __host__ __device__ int tile_bytes(int64_t n)
    {
        return round_up(MATRICES * layout(n).matrix_pitch * sizeof(Real), VECTOR_BYTES);
    }

    static constexpr int EXPONENT_BYTES = GROUPS * COLS * sizeof(int);
};

template <class Shape, class Real>
static __device__ __forceinline__ void read_rows(typename Shape::rows &rows, const Real *entries,
                                                 tile_layout<Real> layout)
{
    constexpr int VECTOR = tile_layout<Real>::VECTOR;
    constexpr int COLS = Shape::COLS;
    const auto read_each = [&](auto piece) {
#pragma unroll
        for (int slot = 0; slot < Shape::SLOTS; slot++) {
            const int row = slot * Shape::LANES + threadIdx.x % Shape::LANES;
            read_entries<piece.value, COLS>(rows.a[slot], entries + row * layout.row_pitch,
                                            row < layout.n ? layout.n : 0);
        }
    };
    if constexpr (Shape::LANES == 1) {
        Real all[COLS * COLS];
        read_entries<COLS % 2 ? 1 : VECTOR, COLS * COLS>(all, entries, COLS * COLS);
#pragma unroll
        for (int at = 0; at < COLS * COLS; at++) {
            rows.a[at / COLS][at % COLS] = all[at];
        }
    } else if (layout.n % VECTOR == 0) {
        read_each(constant < COLS % VECTOR ? 1 : VECTOR > ());
    } else {
        read_each(constant<1>());
    }
}

/* Scales those of the lane's rows that are among the matrix's `n`, and returns the exponent taken
 * out. */
template <class Shape>
static __device__ __forceinline__ int scale_rows(typename Shape::rows &rows, int n,
                                                 exponent_range &range)
{
    using Real = typename Shape::Real;
    int exponent = 0;
#pragma unroll
    for (int slot = 0; slot < Shape::SLOTS; slot++) {
        uint32_t largest = format<Real>::LEAST_NORMAL;
#pragma unroll
        for (const Real entry : rows.a[slot]) {
            largest = raised(largest, entry);
        }
        const bool wanted = int(slot * Shape::LANES + threadIdx.x % Shape::LANES) < n;
        const Real factor = normaliser<Real>(wanted ? largest : format<Real>::TWO, exponent);
        if (wanted) {
            range.include(largest >> format<Real>::SHIFT);
        }
#pragma unroll
        for (Real &entry : rows.a[slot]) {
            entry *= factor;
        }
    }
    return exponent;
}

/* Fills the tile anew, and returns the lane's part of the exponent taken out. The whole warp calls
 * this, with a size of 0 for groups that have nothing to do. */
template <class Shape, class Real>
static __device__ __forceinline__ int equilibrate(Real *to, line_steps out, const Real *from,
                                                  line_steps in, int n, int *exponents)
{
    constexpr assay_real TYPE = format<Real>::TYPE;
    int exponent = 0;
    __syncwarp();
    ROLLED
    for (int i = threadIdx.x % Shape::LANES; i < n; i += Shape::LANES) {
        exponents[i] = largest_exponent(from + i * in.across, TYPE, n, in.along, nullptr);
        exponent += exponents[i];
    }
    __syncwarp();
    ROLLED
    for (int j = threadIdx.x % Shape::LANES; j < n; j += Shape::LANES) {
        exponent += scale_cross_line(to + j * out.along, out.across, from + j * in.along, in.across,
                                     TYPE, n, exponents);
    }
    __syncwarp();
    return exponent;
}

template <class Shape>
static __device__ __forceinline__ int sum_over_group(int value)
{
#pragma unroll
    for (int distance = 1; distance < Shape::LANES; distance *= 2) {
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    }
    return value;
}

/* The attempts after the first. They have their own copy of the elimination, since in one loop with
 * the first they would take registers from it. */
template <class Shape, class Real>
static __device__ __forceinline__ void solve_equilibrated(const det_job &job, int64_t index,
                                                          bool wanted, bool uneven_rows,
                                                          Real *entries, int *exponents)
{
    constexpr assay_real TYPE = format<Real>::TYPE;
    const tile_layout<Real> layout = Shape::layout(job.a.n);
    int last_least_pivot = 0;
#pragma unroll 1
    for (scaling how = ROWS_FIRST; __any_sync(ALL_LANES, wanted); how = COLUMNS_FIRST) {
        const int exponent = sum_over_group<Shape>(equilibrate<Shape>(
            entries, steps_for(how, layout.row_pitch, 1), matrix_at<Real>(job.a, index),
            steps_for(how, job.a.row_stride, 1), wanted ? layout.n : 0, exponents));
        typename Shape::rows rows;
        read_rows<Shape>(rows, entries, layout);
        const pivot_product<Real> det = eliminate(rows, layout.n);
        const int least_pivot = det.least_exponent();
        const bool is_best =
            how == ROWS_FIRST ||
            (columns_first_wins(TYPE, least_pivot, last_least_pivot) && !isnan(det.mantissa()));
        if (wanted && is_best && threadIdx.x % Shape::LANES == 0) {
            det_store(&job, TYPE, index, {det.mantissa(), det.exponent + exponent});
        }
        wanted = wanted && least_pivot < least_trusted_exponent(how, TYPE, uneven_rows);
        last_least_pivot = least_pivot;
    }
}

/* The whole warp calls this. A group past the end of the batch is not `wanted`. */
template <class Shape, class Real>
static __device__ __forceinline__ void solve(const det_job &job, int64_t index, bool wanted,
                                             Real *entries, int *exponents)
{
    constexpr assay_real TYPE = format<Real>::TYPE;
    const tile_layout<Real> layout = Shape::layout(job.a.n);
    typename Shape::rows rows;
    exponent_range range;
    read_rows<Shape>(rows, entries, layout);
    const int exponent = sum_over_group<Shape>(scale_rows<Shape>(rows, layout.n, range));
    const bool uneven_rows =
        Shape::COLS >= ORDER_MATTERS_MIN_SIZE && range.is_uneven<Shape::LANES>();
    const pivot_product<Real> det = eliminate(rows, layout.n);
    const bool doubt = det.least_exponent() < least_trusted_exponent(ROWS_ONLY, TYPE, uneven_rows);
    if (wanted && !doubt && threadIdx.x % Shape::LANES == 0) {
        det_store(&job, TYPE, index, {det.mantissa(), det.exponent + exponent});
    }
    solve_equilibrated<Shape>(job, index, wanted && doubt, uneven_rows, entries, exponents);
}

template <class Shape>
static __global__ void __launch_bounds__(THREADS, Shape::rows::resident_warps() / WARPS)
    det_warps(const det_job job)
{
    using Real = typename Shape::Real;
    extern __shared__ __align__(VECTOR_BYTES) uint8_t shared[];
    const int warp = threadIdx.x / WARP;
    const int group = threadIdx.x % WARP / Shape::LANES;
    const int64_t first = (int64_t(blockIdx.x) * WARPS + warp) * Shape::MATRICES;
    const int count = larger(0, smaller(Shape::MATRICES, job.a.batch - first));
    const tile_layout<Real> layout = Shape::layout(job.a.n);
    const int tile_bytes = Shape::tile_bytes(job.a.n);
    Real *tile = reinterpret_cast<Real *>(shared + warp * tile_bytes);
    int *exponents =
        reinterpret_cast<int *>(shared + WARPS * tile_bytes + warp * Shape::EXPONENT_BYTES);

    await_previous_kernel();
    layout.fetch(tile, job.a, first, count);
#pragma unroll 1
    for (int done = 0; done < Shape::MATRICES; done += Shape::GROUPS) {
        const int own = done + group;
        solve<Shape>(job, first + own, own < count, tile + own * layout.matrix_pitch,
                     exponents + group * Shape::COLS);
    }
}

template <class Real, int LANES, int COLS>
static bool try_shape(assay_context *context, const det_job *job)
{
    using Shape = shape<Real, LANES, COLS>;
    if (job->a.n > COLS) {
        return false;
    }
    const int bytes = WARPS * (Shape::tile_bytes(job->a.n) + Shape::EXPONENT_BYTES);
    if (bytes > context->gpu.shared_bytes) {
        return false;
    }
    launch(context, det_warps<Shape>,
           varying_shape(context, divide_up(job->a.batch, WARPS * Shape::MATRICES), THREADS, bytes),
           *job);
    return true;
}

template <class Real, int LANES, int... SIZES>
static bool try_groups(assay_context *context, const det_job *job)
{
    return (try_shape<Real, LANES, SIZES>(context, job) || ...);
}

/* The first shape that holds the matrix is used. Each call is one row of this table:
 *     try_groups<Real, lanes of a group, the sizes that such a group has code for...> */
template <class Real>
static bool try_shapes(assay_context *context, const det_job *job)
{
    if (try_groups<Real, 1, 1, 2, 3, 4, 5, 6, 7, 8>(context, job) ||
        try_groups<Real, 2, 10>(context, job) || try_groups<Real, 4, 12, 16, 20>(context, job) ||
        try_groups<Real, 8, 24>(context, job)) {
        return true;
    }
    if constexpr (format<Real>::DOUBLE) {
        return try_groups<Real, 16, 32, 36>(context, job);
    } else {
        return try_groups<Real, 8, 32, 36, 40>(context, job) ||
               try_groups<Real, 16, 48>(context, job) || try_groups<Real, 32, 64>(context, job);
    }
}

bool det_in_warps(assay_context *context, const det_job *job)
{
    return (job->a.type == ASSAY_F64 ? try_shapes<double> : try_shapes<float>)(context, job);
}
