/* Determinants of any size, by blocked elimination on a scaled copy in global memory.
 *
 * In the copy, a column lies along memory. For each panel of columns, a block factors it, a thread
 * for each later column makes the swaps and solves for its top, and tiles of the rest subtract a
 * product. The batch goes through in parts, which bounds the workspace.
 */
#include "det/cuda_real.cuh"
#include "det/methods.h"

enum {
    PANEL = 32,
    THREADS = 256,
    PANEL_THREADS = 512,
    TILE = 64,
    TILE_SIDE = 16,   /* threads */
    MAX_PART = 65535, /* matrices: the most that a grid's second dimension takes */
    PART_BYTES = 512 << 20,
};

/* Its kernels have a matrix for each blockIdx.y. */
template <class Real>
struct part {
    int64_t first; /* in the batch */
    int n, pitch;
    Real *copies;
    int *exponents; /* for each matrix, n of rows and n of columns */
    int *swaps;     /* for each matrix, the pivot rows of the latest panel */
    wide_real *dets;

    __device__ Real *column(int col) const
    {
        return copies + (int64_t(blockIdx.y) * n + col) * pitch;
    }

    __device__ int *own_exponents() const
    {
        return exponents + int64_t(blockIdx.y) * 2 * n;
    }
};

/* A warp a row. */
template <class Real>
static __global__ void find_row_exponents(const part<Real> p, const assay_matrices a)
{
    const int row = blockIdx.x * (THREADS / WARP) + threadIdx.x / WARP;
    const int lane = threadIdx.x % WARP;
    await_previous_kernel();
    if (row < p.n) {
        const Real *from = matrix_at<Real>(a, p.first + blockIdx.y) + row * a.row_stride + lane;
        const int own =
            largest_exponent(from, format<Real>::TYPE, divide_up(p.n - lane, WARP), WARP, nullptr);
        const int largest = __reduce_max_sync(ALL_LANES, own);
        if (lane == 0) {
            p.own_exponents()[row] = largest;
        }
    }
}

/* Two passes over the input are little beside the elimination, so there is no cheaper attempt. */
template <class Real>
static __global__ void copy_scaled(const part<Real> p, const assay_matrices a)
{
    const int col = blockIdx.x * THREADS + threadIdx.x;
    await_previous_kernel();
    if (col < p.n) {
        p.own_exponents()[p.n + col] =
            scale_column(p.column(col), 1, matrix_at<Real>(a, p.first + blockIdx.y) + col,
                         a.row_stride, format<Real>::TYPE, p.n, p.own_exponents());
    }
}

/* From its first diagonal entry down. */
template <class Real>
struct panel {
    Real *entries;
    int64_t pitch;
    int rows, cols;

    __device__ Real &at(int row, int col) const
    {
        return entries[col * pitch + row];
    }

    __device__ void copy_from(const panel &other) const
    {
        for (int row = threadIdx.x; row < rows; row += blockDim.x) {
#pragma unroll 8
            for (int col = 0; col < cols; col++) {
                at(row, col) = other.at(row, col);
            }
        }
        __syncthreads();
    }

    /* A candidate has its magnitude in the high half and its row in the low. */
    __device__ int find_pivot(int k, uint64_t *by_warp) const
    {
        uint64_t best = 0;
        for (int row = k + threadIdx.x; row < rows; row += blockDim.x) {
            best = max(best, uint64_t(high_word(at(row, k)) & format<Real>::MAGNITUDE) << 32 | row);
        }
        for (int distance = 1; distance < WARP; distance *= 2) {
            best = max(best, __shfl_xor_sync(ALL_LANES, best, distance));
        }
        if (threadIdx.x % WARP == 0) {
            by_warp[threadIdx.x / WARP] = best;
        }
        __syncthreads();
        for (unsigned warp = 0; warp < blockDim.x / WARP; warp++) {
            best = max(best, by_warp[warp]);
        }
        return uint32_t(best);
    }

    /* A thread has the rows here that it will search next, so no barrier lies between. */
    __device__ void clear_column(int k, Real inverse, const Real *lead) const
    {
        for (int row = k + 1 + threadIdx.x; row < rows; row += blockDim.x) {
            const Real multiplier = at(row, k) *= inverse;
#pragma unroll 4
            for (int col = k + 1; col < cols; col++) {
                at(row, col) = fma(-multiplier, lead[col], at(row, col));
            }
        }
    }
};

/* A staged panel follows this in shared memory. */
template <class Real>
struct panel_board {
    uint64_t by_warp[PANEL_THREADS / WARP];
    Real lead[PANEL];
};

/* Works in shared memory if the panel is `staged` there, and else where it lies. */
template <class Real>
static __global__ void __launch_bounds__(PANEL_THREADS, 2)
    factor_panel(const part<Real> p, int first, bool staged)
{
    extern __shared__ __align__(sizeof(double)) uint8_t shared[];
    auto &board = *reinterpret_cast<panel_board<Real> *>(shared);
    Real *lead = board.lead;
    const int rows = p.n - first;
    const panel<Real> home = {p.column(first) + first, p.pitch, rows, min(rows, int(PANEL))};
    const panel<Real> work =
        staged ? panel<Real>{reinterpret_cast<Real *>(&board + 1), rows, rows, home.cols} : home;

    await_previous_kernel();
    if (staged) {
        work.copy_from(home);
    }
    wide_real det = first && threadIdx.x == 0 ? p.dets[blockIdx.y] : wide_real{1, 0};
    for (int k = 0; k < work.cols; k++) {
        const int row = work.find_pivot(k, board.by_warp);
        if (int(threadIdx.x) < work.cols) {
            lead[threadIdx.x] = work.at(row, threadIdx.x);
            work.at(row, threadIdx.x) = work.at(k, threadIdx.x);
            work.at(k, threadIdx.x) = lead[threadIdx.x];
        }
        __syncthreads();
        if (threadIdx.x == 0) {
            det = wide_times(det, row == k ? lead[k] : -lead[k]);
            p.swaps[blockIdx.y * PANEL + k] = row;
        }
        work.clear_column(k, inverse_of(lead[k]), lead);
    }
    if (threadIdx.x == 0) {
        p.dets[blockIdx.y] = det;
    }
    if (staged) {
        __syncthreads();
        home.copy_from(work);
    }
}

template <class Real>
static __global__ void __launch_bounds__(TILE) swap_and_solve(const part<Real> p, int first)
{
    __shared__ Real lower[PANEL][PANEL];
    await_previous_kernel();
    for (int at = threadIdx.x; at < PANEL * PANEL; at += TILE) {
        lower[at / PANEL][at % PANEL] = p.column(first + at / PANEL)[first + at % PANEL];
    }
    __syncthreads();
    const int col = first + PANEL + blockIdx.x * TILE + threadIdx.x;
    if (col >= p.n) {
        return;
    }
    Real *column = p.column(col) + first;
    Real top[PANEL];
#pragma unroll
    for (int k = 0; k < PANEL; k++) {
        const int row = p.swaps[blockIdx.y * PANEL + k];
        top[k] = column[row];
        column[row] = column[k];
    }
#pragma unroll
    for (int k = 0; k < PANEL; k++) {
        column[k] = top[k];
#pragma unroll
        for (int row = k + 1; row < PANEL; row++) {
            top[row] = fma(-lower[k][row], top[k], top[row]);
        }
    }
}

template <class Real>
static __global__ void __launch_bounds__(THREADS)
    subtract_product(const part<Real> p, int first, int tiles_down)
{
    constexpr int EACH = TILE / TILE_SIDE;
    __shared__ Real lower[PANEL][TILE];
    __shared__ Real upper[TILE][PANEL + 2]; /* two columns at a time meet different banks */
    const int top = first + PANEL + blockIdx.x % tiles_down * TILE;
    const int left = first + PANEL + blockIdx.x / tiles_down * TILE;
    const int down = threadIdx.x % TILE_SIDE;
    const int across = threadIdx.x / TILE_SIDE;

    await_previous_kernel();
#pragma unroll
    for (int done = 0; done < PANEL * TILE; done += THREADS) {
        const int at = done + threadIdx.x;
        lower[at / TILE][at % TILE] = p.column(first + at / TILE)[min(top + at % TILE, p.n - 1)];
        upper[at / PANEL][at % PANEL] =
            p.column(min(left + at / PANEL, p.n - 1))[first + at % PANEL];
    }
    const auto entry = [&](int i) {
        const int row = top + down + i % EACH * TILE_SIDE;
        const int col = left + across + i / EACH * TILE_SIDE;
        return row < p.n && col < p.n ? p.column(col) + row : nullptr;
    };
    Real sums[EACH * EACH];
#pragma unroll
    for (int i = 0; i < EACH * EACH; i++) {
        sums[i] = entry(i) ? *entry(i) : 0;
    }
    __syncthreads();
#pragma unroll 8
    for (int k = 0; k < PANEL; k++) {
#pragma unroll
        for (int i = 0; i < EACH * EACH; i++) {
            sums[i] = fma(-lower[k][down + i % EACH * TILE_SIDE],
                          upper[across + i / EACH * TILE_SIDE][k], sums[i]);
        }
    }
#pragma unroll
    for (int i = 0; i < EACH * EACH; i++) {
        if (entry(i)) {
            *entry(i) = sums[i];
        }
    }
}

/* A warp a matrix. */
template <class Real>
static __global__ void store_results(const part<Real> p, const det_job job)
{
    await_previous_kernel();
    int taken = 0;
    for (int i = threadIdx.x; i < 2 * p.n; i += WARP) {
        taken += p.own_exponents()[i];
    }
    taken = __reduce_add_sync(ALL_LANES, taken);
    if (threadIdx.x == 0) {
        const wide_real det = p.n ? p.dets[blockIdx.y] : wide_real{1, 0};
        det_store(&job, format<Real>::TYPE, p.first + blockIdx.y,
                  {det.mantissa, det.exponent + taken});
    }
}

template <class Real>
static void eliminate(assay_context *context, const det_job *job, const part<Real> &p,
                      unsigned count)
{
    constexpr int BOARD_BYTES = sizeof(panel_board<Real>);
    const int room = most_shared_bytes(context) - BOARD_BYTES;
    launch(context, find_row_exponents<Real>,
           {dim3(divide_up(p.n, THREADS / WARP), count), THREADS}, p, job->a);
    launch(context, copy_scaled<Real>, {dim3(divide_up(p.n, THREADS), count), THREADS}, p, job->a);
    for (int first = 0; first < p.n; first += PANEL) {
        const int rows = p.n - first;
        const int bytes = sizeof(Real) * PANEL * rows;
        const bool staged = bytes <= room;
        const unsigned threads = smaller(round_up(rows, WARP), PANEL_THREADS);
        launch(context, factor_panel<Real>,
               varying_shape(context, dim3(1, count), threads, BOARD_BYTES + (staged ? bytes : 0)),
               p, first, staged);
        if (rows > PANEL) {
            const int tiles = divide_up(rows - PANEL, TILE);
            launch(context, swap_and_solve<Real>, {dim3(tiles, count), TILE}, p, first);
            launch(context, subtract_product<Real>, {dim3(tiles * tiles, count), THREADS}, p, first,
                   tiles);
        }
    }
}

template <class Real>
static void work_through(assay_context *context, const det_job *job)
{
    const int64_t n = job->a.n;
    const int64_t pitch = round_up(n, PANEL);
    const int64_t bytes = n * pitch * sizeof(Real);
    const int64_t most = larger(1, smaller(MAX_PART, PART_BYTES / larger(bytes, 1)));
    const int64_t length = divide_up(job->a.batch, divide_up(job->a.batch, most));
    const auto take = [&](int64_t each) {
        return workspace_take(context, ON_DEVICE, length * each);
    };
    part<Real> p = {0,
                    int(n),
                    int(pitch),
                    static_cast<Real *>(take(bytes)),
                    static_cast<int *>(take(2 * n * sizeof(int))),
                    static_cast<int *>(take(PANEL * sizeof(int))),
                    static_cast<wide_real *>(take(sizeof(wide_real)))};
    for (; p.first < job->a.batch; p.first += length) {
        const unsigned count = smaller(length, job->a.batch - p.first);
        if (n > 0) {
            eliminate(context, job, p, count);
        }
        launch(context, store_results<Real>, {dim3(1, count), WARP}, p, *job);
    }
}

void det_by_panels(assay_context *context, const det_job *job)
{
    (job->a.type == ASSAY_F64 ? work_through<double> : work_through<float>)(context, job);
}
