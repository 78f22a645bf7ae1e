/* Determinants up to 128 square, each in the registers of a block.
 *
 * The columns are dealt out to the warps in turn, and every warp has all the rows of its columns.
 * So a pivot is found within one warp, which posts the multipliers in shared memory, and the pivot
 * row travels only within each warp. A step takes one barrier.
 */
#include "det/cuda_step.cuh"
#include "det/methods.h"

#include <cuda_pipeline_primitives.h>

template <class RealType, int SLOT_COUNT, int WARP_COUNT>
struct shape {
    using Real = RealType;
    static constexpr int SLOTS = SLOT_COUNT, WARPS = WARP_COUNT;
    static constexpr int SIZE = SLOTS * WARP, COLS = SIZE / WARPS, THREADS = WARPS * WARP;
    static constexpr int GRAIN = COLS / 8;
    using rows = lane_rows<Real, WARP, SLOTS, COLS, GRAIN>;

    /* The matrix follows, with an odd pitch so that a column meets every bank. */
    struct board {
        Real multipliers[2][SIZE]; /* the steps take turns, so that one barrier will do */
        Real pivots[SIZE];
        Real row_factors[SIZE];
        int pivot_rows[SIZE];
        int row_exponents[SIZE], col_exponents[SIZE];
    };
};

static __host__ __device__ int pitch_of(int n)
{
    return n | 1;
}

template <class Shape, class Real>
static __device__ __forceinline__ void fetch(Real *entries, const assay_matrices &a)
{
    const int n = a.n;
    const Real *from = matrix_at<Real>(a, blockIdx.x);
    for (int row = threadIdx.x / WARP; row < n; row += Shape::WARPS) {
#pragma unroll
        for (int slot = 0; slot < Shape::SLOTS; slot++) {
            const int col = slot * WARP + threadIdx.x % WARP;
            if (col < n) {
                __pipeline_memcpy_async(entries + row * pitch_of(n) + col,
                                        from + row * a.row_stride + col, sizeof(Real));
            }
        }
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
}

template <class Shape, class Real>
static __device__ __forceinline__ void find_row_factors(typename Shape::board &board,
                                                        const Real *entries, int n)
{
    for (int row = threadIdx.x; row < n; row += Shape::THREADS) {
        uint32_t largest = format<Real>::LEAST_NORMAL;
#pragma unroll 8
        for (int col = 0; col < n; col++) {
            largest = raised(largest, entries[row * pitch_of(n) + col]);
        }
        board.row_exponents[row] = board.col_exponents[row] = 0;
        board.row_factors[row] = normaliser<Real>(largest, board.row_exponents[row]);
    }
    __syncthreads();
}

template <class Shape, class Real>
static __device__ __forceinline__ void scale_in_place(typename Shape::board &board, Real *entries,
                                                      int n)
{
    constexpr assay_real TYPE = format<Real>::TYPE;
    const int pitch = pitch_of(n);
    for (int row = threadIdx.x; row < n; row += Shape::THREADS) {
        board.row_exponents[row] = row_exponent(entries + row * pitch, TYPE, n);
        board.row_factors[row] = 1;
    }
    __syncthreads();
    for (int col = threadIdx.x; col < n; col += Shape::THREADS) {
        board.col_exponents[col] =
            scale_column(entries + col, pitch, entries + col, pitch, TYPE, n, board.row_exponents);
    }
    __syncthreads();
}

template <class Shape, class Real>
static __device__ __forceinline__ void read_rows(typename Shape::rows &rows,
                                                 const typename Shape::board &board,
                                                 const Real *entries, int n)
{
#pragma unroll
    for (int slot = 0; slot < Shape::SLOTS; slot++) {
        const int row = slot * WARP + threadIdx.x % WARP;
        const Real factor = row < n ? board.row_factors[row] : 0;
#pragma unroll
        for (int own = 0; own < Shape::COLS; own++) {
            const int col = own * Shape::WARPS + threadIdx.x / WARP - (Shape::SIZE - n);
            rows.a[slot][own] = row < n && col >= 0 ? factor * entries[row * pitch_of(n) + col] : 0;
        }
    }
}

template <class Shape>
static __device__ __forceinline__ void eliminate(typename Shape::rows &rows,
                                                 typename Shape::board &board, int n)
{
    constexpr int WARPS = Shape::WARPS;
    const int skipped = Shape::SIZE - n;
    /* The shuffle tells the compiler that the lanes agree, and so stay together. */
    const uint32_t warp = __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0);
    for_each_step<Shape::SIZE, Shape::GRAIN * WARPS>(skipped, [&](uint32_t col, auto window) {
        auto *multipliers = board.multipliers[col % 2] + threadIdx.x % WARP;
        pivot<typename Shape::Real, Shape::SLOTS> chosen;
        if (col % WARPS == warp) {
            chosen = rows.template choose_pivot<window.value / WARPS>(col / WARPS);
#pragma unroll
            for (int slot = 0; slot < Shape::SLOTS; slot++) {
                multipliers[slot * WARP] = chosen.multipliers[slot];
            }
            if (threadIdx.x % WARP == 0) {
                board.pivots[col - skipped] = chosen.value;
                board.pivot_rows[col - skipped] = chosen.row;
            }
        }
        __syncthreads();
        chosen.row = board.pivot_rows[col - skipped];
#pragma unroll
        for (int slot = 0; slot < Shape::SLOTS; slot++) {
            chosen.multipliers[slot] = multipliers[slot * WARP];
        }
        rows.template update<window.value / WARPS>(chosen);
    });
}

template <class Shape>
static __device__ __forceinline__ bool doubts(const typename Shape::board &board, int n)
{
    bool doubt = false;
    for (int k = threadIdx.x; k < n; k += Shape::THREADS) {
        doubt |= is_doubtful(board.pivots[k]);
    }
    return __syncthreads_or(doubt);
}

/* By one warp. Each pair of pivot rows that came out of order changes the sign. */
template <class Board>
static __device__ __forceinline__ wide_real multiply_pivots(const Board &board, int n)
{
    wide_real det = {1, 0};
    for (int k = threadIdx.x; k < n; k += WARP) {
        int inversions = 0;
#pragma unroll 8
        for (int earlier = 0; earlier < k; earlier++) {
            inversions += board.pivot_rows[earlier] > board.pivot_rows[k];
        }
        det = wide_times(det, inversions % 2 ? -board.pivots[k] : board.pivots[k]);
        det.exponent += board.row_exponents[k] + board.col_exponents[k];
    }
    for (int distance = 1; distance < WARP; distance *= 2) {
        det.mantissa *= __shfl_xor_sync(ALL_LANES, det.mantissa, distance);
    }
    return {det.mantissa, __reduce_add_sync(ALL_LANES, det.exponent)};
}

template <class Shape>
static __global__ void __launch_bounds__(Shape::THREADS,
                                         Shape::rows::resident_warps() / Shape::WARPS)
    det_blocks(const det_job job)
{
    using Real = typename Shape::Real;
    extern __shared__ __align__(sizeof(double)) uint8_t shared[];
    auto &board = *reinterpret_cast<typename Shape::board *>(shared);
    Real *entries = reinterpret_cast<Real *>(&board + 1);
    const int n = job.a.n;

    await_previous_kernel();
    fetch<Shape>(entries, job.a);
    find_row_factors<Shape>(board, entries, n);
#pragma unroll 1
    for (bool second = false;; second = true) {
        typename Shape::rows rows;
        read_rows<Shape>(rows, board, entries, n);
        eliminate<Shape>(rows, board, n);
        if (second || !doubts<Shape>(board, n)) {
            break;
        }
        scale_in_place<Shape>(board, entries, n);
    }
    if (threadIdx.x < WARP) {
        const wide_real det = multiply_pivots(board, n);
        if (threadIdx.x == 0) {
            det_store(&job, format<Real>::TYPE, blockIdx.x, det);
        }
    }
}

template <class Real, int SLOTS, int WARPS>
static bool try_shape(assay_context *context, const det_job *job)
{
    using Shape = shape<Real, SLOTS, WARPS>;
    const int n = job->a.n;
    const int64_t bytes = sizeof(typename Shape::board) + sizeof(Real) * n * pitch_of(n);
    /* Some GPUs have too little shared memory for the largest shapes, and with a stride of 0 a
     * batch can be longer than a grid. */
    if (n > Shape::SIZE || bytes > most_shared_bytes(context) || job->a.batch > INT32_MAX) {
        return false;
    }
    launch(context, det_blocks<Shape>, varying_shape(context, job->a.batch, Shape::THREADS, bytes),
           *job);
    return true;
}

/* Rows a lane, and warps. */
bool det_in_blocks(assay_context *context, const det_job *job)
{
    if (job->a.type == ASSAY_F64) {
        return try_shape<double, 2, 2>(context, job) || try_shape<double, 3, 4>(context, job) ||
               try_shape<double, 4, 8>(context, job);
    }
    return try_shape<float, 3, 2>(context, job) || try_shape<float, 4, 4>(context, job);
}
